//! The contact sheet: one page that shows every group.

use anyhow::Result;
use gaborface::Cluster;
use gaborface_photos::Cutout;
use gaborface_report::{Picture, Report};

use crate::console::counted;

/// The page holds its pictures, so that it outlives the renaming of the folders. This many make
/// about 15 MB.
const MOST_PICTURES: usize = 3000;
const FEWEST_EACH: usize = 4;
const PICTURE_SIDE: usize = 112;

const ADVICE: &str = "Each group has a folder beside this page. Rename a folder after its person, \
    move that person's other groups into it, and delete the faces that are somebody else's: the \
    least typical come last. Delete the folders that you do not want, and give this folder to \
    “gaborface enroll”.";

/// Which faces are shown: all if they fit, or else each group's most and least typical.
pub struct Selection<'a> {
    groups: &'a [Cluster],
    each: usize,
}

impl<'a> Selection<'a> {
    pub fn among(groups: &'a [Cluster]) -> Self {
        let groups = &groups[..groups.len().min(MOST_PICTURES / FEWEST_EACH)];
        let total = |each: usize| groups.iter().map(|one| one.faces.len().min(each)).sum::<usize>();
        let each = (FEWEST_EACH..=MOST_PICTURES).rfind(|&each| total(each) <= MOST_PICTURES);
        Self { groups, each: each.unwrap_or(FEWEST_EACH) }
    }

    pub fn shows(&self, group: usize, rank: usize) -> bool {
        let is_at_an_end =
            |one: &Cluster| rank < self.each.div_ceil(2) || one.faces.len() - rank <= self.each / 2;
        self.groups.get(group).is_some_and(is_at_an_end)
    }
}

/// A face's picture, after its group and its rank there.
pub struct Shown([usize; 2], Picture);

impl Shown {
    pub fn new(place: [usize; 2], file_name: &str, cutout: &Cutout) -> Result<Self> {
        Ok(Self(place, Picture::jpeg(file_name, cutout.thumbnail(PICTURE_SIDE)?)))
    }
}

/// `folders` names each of the `groups`.
pub fn page(
    summary: &str,
    groups: &[Cluster],
    folders: &[String],
    mut shown: Vec<Shown>,
) -> String {
    let mut report = Report::new("Faces, grouped by person");
    report.paragraph(&format!("{summary}.")).paragraph(ADVICE);
    shown.sort_unstable_by_key(|one| one.0);
    let mut left = groups.len();
    for shown in shown.chunk_by(|a, b| a.0[0] == b.0[0]) {
        let (group, folder) = (&groups[shown[0].0[0]], &folders[shown[0].0[0]]);
        let mut title = format!("{folder}: {}", counted(group.faces.len(), "face"));
        if shown.len() < group.faces.len() {
            title += &format!(", of which the {} most and least typical", shown.len());
        }
        title.extend(group.resembles.iter().map(|name| format!("; probably {name}")));
        report.thumbnails(&title, &Vec::from_iter(shown.iter().map(|one| one.1.clone())));
        left -= 1;
    }
    if left > 0 {
        report
            .notice(&format!("Not shown, but in the folders: {}.", counted(left, "smaller group")));
    }
    report.to_string()
}
