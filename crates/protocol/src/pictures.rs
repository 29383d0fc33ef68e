//! Pictures of faces for the report: the stages of a recogniser, and its worst errors.

use gaborface::{Image, Size};
use gaborface_report::Picture;

use crate::measure::Pair;
use crate::{Faces, Part, Recogniser, Result, Scored};

/// How many errors of each kind are shown.
const WORST: usize = 4;

/// The rows of pictures of one run.
pub(crate) fn of_run(
    scored: Scored<'_>,
    recogniser: &dyn Recogniser,
    faces: &Faces<'_>,
) -> Result<Vec<Part>> {
    let protocol = scored.protocol;
    let face = faces.trials()?[0].probes.faces[0];
    let mut stages = vec![Picture::grey("Crop", face.view())?];
    stages.extend(recogniser.stages(face)?);
    let mut rows = vec![Part::Pictures("Stages".to_owned(), stages)];

    let person = |sample: usize| &protocol.samples[sample].person;
    let test = &protocol.tests[protocol.main_test()];
    let mut worst: [Vec<Pair>; 2] = Default::default();
    for trial in protocol.tested(scored.scores) {
        scored.visit_pairs(trial, test, |pair| {
            let list = &mut worst[usize::from(pair.same)];
            let badness = |pair: &Pair| if pair.same { -pair.score } else { pair.score };
            let is_worse = list.get(WORST - 1).is_none_or(|last| badness(&pair) > badness(last));
            if is_worse && pair.score.is_finite() {
                let place = list.partition_point(|other| badness(other) >= badness(&pair));
                list.insert(place, pair);
                // One pair a person, or one bad image would fill the row.
                let mut seen = std::collections::HashSet::new();
                list.retain(|pair| seen.insert(person(pair.probe)));
                list.truncate(WORST);
            }
        })?;
    }
    let titles = ["The most alike of different people", "The least alike of one person"];
    for (title, pairs) in titles.into_iter().zip(worst) {
        let picture = |pair: &Pair| {
            let [probe, gallery] = [pair.probe, pair.gallery].map(|at| &protocol.samples[at].id);
            let caption = format!("{probe} and {gallery}: {:.3}", pair.score);
            let (left, right) = faces.get(pair.probe).zip(faces.get(pair.gallery))?;
            Some(Picture::grey(caption, side_by_side(left, right).view()))
        };
        let pictures = pairs.iter().filter_map(picture).collect::<Result<_, _>>()?;
        rows.push(Part::Pictures(format!("{title}, in {}", test.name), pictures));
    }
    Ok(rows)
}

fn side_by_side(left: &Image<u8>, right: &Image<u8>) -> Image<u8> {
    let Size { width, height } = left.size();
    Image::from_fn(Size::new(2 * width, height), |x, y| {
        if x < width { left } else { right }.view().at(x % width, y)
    })
}
