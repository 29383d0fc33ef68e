//! XMP in memory: its named faces, and adding to them.

use quick_xml::escape::escape;
use roxmltree::Node;

use crate::edit::{Edits, declarations, indented};
use crate::mwg::{self, AREA, DIMENSIONS, Face, MWG, Regions};
use crate::rdf::{self, Namespace, RDF};
use crate::region::Area;
use crate::{Cause, Frame, Region};

const EMPTY: &str = "<?xpacket begin=\"\u{feff}\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>
<x:xmpmeta xmlns:x=\"adobe:ns:meta/\">
 <rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\">
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end=\"w\"?>
";

/// The text of an XMP packet. Adding to it leaves the rest of the text as it is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Packet(String);

/// What became of the faces that were to be added.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Added {
    /// How many got a new region, or gave their name to one that had none.
    pub count: usize,
    /// Those that have another name already.
    pub disagreements: Vec<Disagreement>,
}

/// A face that keeps the name that it had.
#[derive(Debug, Clone, PartialEq)]
pub struct Disagreement {
    /// The name that stays.
    pub kept: String,
    /// What was not written.
    pub refused: Region,
}

/// A packet with no properties.
impl Default for Packet {
    fn default() -> Self {
        Self(EMPTY.to_owned())
    }
}

impl Packet {
    /// Checks that `text` is XMP. Blank text is a packet with no properties.
    pub fn parse(text: &str) -> Result<Self, Cause> {
        let mut text = text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\0');
        if text.is_empty() {
            return Ok(Self::default());
        }
        rdf::root(&rdf::parse(text)?)?;
        // The text will be saved as UTF-8, which needs no declaration.
        if let Some((declaration, rest)) = text.split_once("?>")
            && declaration.starts_with("<?xml ")
            && !declaration.to_lowercase().contains("utf-8")
        {
            text = rest.trim_start();
        }
        Ok(Self(format!("{text}\n")))
    }

    /// The text, to be saved as UTF-8.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The named faces, in the packet's order. `None` means that it has no list of regions at all.
    pub fn faces(&self, frame: Frame) -> Result<Option<Vec<Region>>, Cause> {
        let document = rdf::parse(&self.0)?;
        let regions = Regions::find(rdf::root(&document)?)?;
        let named =
            |face: Face| Some(Region { name: face.name?, bounds: frame.to_bounds(face.area) });
        let faces = regions.faces(frame)?.into_iter().filter_map(named).collect();
        Ok(matches!(regions, Regions::Listed(..)).then_some(faces))
    }

    /// Adds `faces`, cut to the photo. A face that has a region already gets no second one, and
    /// its name is set only if it has none. After an error, the packet is as it was.
    pub fn add_faces(&mut self, faces: &[Region], frame: Frame) -> Result<Added, Cause> {
        let document = rdf::parse(&self.0)?;
        let root = rdf::root(&document)?;
        let regions = Regions::find(root)?;
        let mut known = regions.faces(frame)?;
        let (mut edits, mut added) = (Edits::default(), Added::default());
        let mut new: Vec<(&str, Area)> = Vec::new();
        for face in faces {
            let (name, area) = checked(face, frame)?;
            let is_repeat = |other: &str, place: Area| other == name && place.is_same_face(area);
            if new.iter().any(|&(other, place)| is_repeat(other, place))
                || known.iter().any(|old| is_repeat(old.name.as_deref().unwrap_or(""), old.area))
            {
                continue;
            }
            let here = known.iter_mut().filter(|old| old.area.is_same_face(area));
            // A name outweighs a nearer region that has none.
            let rank = |old: &Face| f32::from(old.name.is_none()) + old.area.offset(area);
            match here.min_by(|a, b| rank(a).total_cmp(&rank(b))) {
                Some(Face { name: Some(kept), .. }) => {
                    let (kept, refused) = (kept.clone(), face.clone());
                    added.disagreements.push(Disagreement { kept, refused });
                    continue;
                }
                Some(Face { fields, name: unset, .. }) => {
                    let element = mwg::name_element(name, &declarations(fields.0, &[MWG]));
                    edits.remove(fields.field(MWG, "Name"));
                    edits.append(fields.0, &element);
                    *unset = Some(name.to_owned());
                }
                None => new.push((name, area)),
            }
            added.count += 1;
        }
        if !new.is_empty() {
            append_regions(&mut edits, root, regions, &new, frame);
        }
        self.0 = edits.applied_to(&self.0);
        Ok(added)
    }

    /// A simple property of the photo.
    pub(crate) fn property(&self, namespace: Namespace, name: &str) -> Option<String> {
        rdf::property(rdf::root(&rdf::parse(&self.0).ok()?).ok()?, namespace, name)?.text()
    }

    pub(crate) fn set_property(
        &mut self,
        namespace: Namespace,
        name: &str,
        value: &str,
    ) -> Result<(), Cause> {
        let document = rdf::parse(&self.0)?;
        let (root, mut edits) = (rdf::root(&document)?, Edits::default());
        let element = format!("<{0}:{name}>{1}</{0}:{name}>", namespace.prefix, escape(value));
        edits.remove(rdf::property(root, namespace, name));
        edits.append(root, &description(root, &[RDF, namespace], &element));
        self.0 = edits.applied_to(&self.0);
        Ok(())
    }
}

fn checked(face: &Region, frame: Frame) -> Result<(&str, Area), Cause> {
    let name = face.name.trim();
    let is_forbidden =
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    if name.is_empty() || name.contains(is_forbidden) {
        return Err(Cause::Name(face.name.clone()));
    }
    Ok((name, frame.to_area(face.bounds).ok_or_else(|| Cause::Outside(face.name.clone()))?))
}

/// Writes the `new` regions, inside as much of the structure as is missing.
fn append_regions(
    edits: &mut Edits,
    root: Node,
    regions: Regions,
    new: &[(&str, Area)],
    frame: Frame,
) {
    let items = |declarations: &str| -> String {
        new.iter().map(|&(name, area)| mwg::item(name, area, frame, declarations)).collect()
    };
    match regions {
        Regions::Listed(_, array) => {
            edits.append(array, &items(&declarations(array, &[RDF, MWG, AREA])));
        }
        Regions::WithoutList(fields, empty) => {
            let declarations = declarations(fields.0, &[RDF, MWG, AREA]);
            edits.remove(empty);
            edits.append(fields.0, &mwg::list(&items(""), &declarations));
        }
        Regions::Missing(empty) => {
            let property = mwg::regions(&items(""), frame);
            edits.remove(empty);
            edits.append(root, &description(root, &[RDF, MWG, AREA, DIMENSIONS], &property));
        }
    }
}

/// One more description under `root`. All of them must be about the same thing.
fn description(root: Node, namespaces: &[Namespace], property: &str) -> String {
    let about = root.children().find_map(|other| other.attribute((RDF.uri, "about")));
    format!(
        "<rdf:Description rdf:about=\"{}\"{}>\n{}</rdf:Description>",
        escape(about.unwrap_or_default()),
        declarations(root, namespaces),
        indented(property)
    )
}
