//! The Metadata Working Group's schema for regions: reading its parts, and spelling them.

use gaborface_tensor::{Point, Size};
use quick_xml::escape::escape;
use roxmltree::Node;

use crate::edit::indented;
use crate::rdf::{self, Field, Namespace, RDF, Structure};
use crate::region::Area;
use crate::{Cause, Frame};

pub(crate) const MWG: Namespace =
    Namespace { prefix: "mwg-rs", uri: "http://www.metadataworkinggroup.com/schemas/regions/" };
pub(crate) const AREA: Namespace =
    Namespace { prefix: "stArea", uri: "http://ns.adobe.com/xmp/sType/Area#" };
pub(crate) const DIMENSIONS: Namespace =
    Namespace { prefix: "stDim", uri: "http://ns.adobe.com/xap/1.0/sType/Dimensions#" };

/// The property `Regions`, as far as a packet has it.
pub(crate) enum Regions<'a> {
    /// It is missing, or is this empty field.
    Missing(Option<Field<'a>>),
    /// It has other fields, but no list or this empty one.
    WithoutList(Structure<'a>, Option<Field<'a>>),
    /// It has this array.
    Listed(Structure<'a>, Node<'a, 'a>),
}

/// A region that marks a face.
pub(crate) struct Face<'a> {
    pub fields: Structure<'a>,
    pub name: Option<String>,
    pub area: Area,
}

impl<'a> Regions<'a> {
    pub fn find(root: Node<'a, 'a>) -> Result<Self, Cause> {
        let property = rdf::property(root, MWG, "Regions");
        let Some(filled) = property.filter(|field| !field.is_empty()) else {
            return Ok(Self::Missing(property));
        };
        let fields = filled.structure().filter(|_| is_nested(filled));
        let fields = fields.ok_or_else(|| damaged("mwg-rs:Regions is no structure"))?;
        let list = fields.field(MWG, "RegionList");
        match list.filter(|list| !list.is_empty()).map(Field::array) {
            None => Ok(Self::WithoutList(fields, list)),
            Some(Some(array)) => Ok(Self::Listed(fields, array)),
            Some(None) => Err(damaged("mwg-rs:RegionList is no array")),
        }
    }

    /// Leaves out pets, focus points and the like, and regions that are only a point or a name.
    pub fn faces(&self, frame: Frame) -> Result<Vec<Face<'a>>, Cause> {
        let &Self::Listed(regions, array) = self else { return Ok(Vec::new()) };
        let items = array.children().filter(|child| child.has_tag_name((RDF.uri, "li")));
        let mut faces = Vec::new();
        for fields in items.filter_map(|item| Field::Element(item).structure()) {
            if fields.text(MWG, "Type").is_none_or(|kind| kind.eq_ignore_ascii_case("face"))
                && let Some(area) = fields.field(MWG, "Area").and_then(Field::structure)
                && let Some(area) = read_area(area, regions, frame)?
            {
                faces.push(Face { fields, name: fields.text(MWG, "Name"), area });
            }
        }
        Ok(faces)
    }
}

fn is_nested(field: Field<'_>) -> bool {
    matches!(field, Field::Element(element) if element.first_element_child().is_some())
}

fn read_area(area: Structure, regions: Structure, frame: Frame) -> Result<Option<Area>, Cause> {
    let [x, y, width, height] = ["x", "y", "w", "h"].map(|name| number(area, AREA, name));
    let (Some(x), Some(y), Some(width), Some(height)) = (x?, y?, width?, height?) else {
        return Ok(None);
    };
    // Programs disagree on whether `AppliedToDimensions` is turned, so fractions do without it.
    let mut units = [1.0; 2];
    if area.text(AREA, "unit").is_some_and(|unit| unit.starts_with("pixel")) {
        let applied = regions.field(MWG, "AppliedToDimensions").and_then(Field::structure);
        let stored = [frame.stored_size().width, frame.stored_size().height];
        for ((unit, name), stored) in units.iter_mut().zip(["w", "h"]).zip(stored) {
            let stated = applied.map(|applied| number(applied, DIMENSIONS, name)).transpose()?;
            *unit = stated.flatten().filter(|&side| side >= 1.0).unwrap_or(stored as f32);
        }
    }
    let [across, down] = units;
    let centre = Point::new(x / across, y / down);
    let area = Area { centre, width: width / across, height: height / down };
    // A face that the frame cuts may reach outside it, but not far.
    if [centre.x, centre.y, area.width, area.height].iter().any(|value| value.abs() > 10.0) {
        return Err(damaged("a face's area is not in fractions of the image"));
    }
    Ok(Some(area).filter(|area| area.has_extent()))
}

/// Some programs write the decimal comma of their user's language.
fn number(fields: Structure, namespace: Namespace, name: &str) -> Result<Option<f32>, Cause> {
    let parse = |text: String| {
        let value = text.replace(',', ".").parse().ok().filter(|value: &f32| value.is_finite());
        value.ok_or_else(|| damaged(&format!("{}:{name} is {text:?}, no number", namespace.prefix)))
    };
    fields.text(namespace, name).map(parse).transpose()
}

fn damaged(detail: &str) -> Cause {
    Cause::Damaged(detail.to_owned())
}

pub(crate) fn name_element(name: &str, declarations: &str) -> String {
    format!("<mwg-rs:Name{declarations}>{}</mwg-rs:Name>\n", escape(name))
}

pub(crate) fn item(name: &str, area: Area, frame: Frame, declarations: &str) -> String {
    let Area { centre: Point { x, y }, width, height } = area;
    // Lightroom adds the angle of the face in the stored image, in radians.
    let rotation = match frame.orientation.to_exif() {
        3 | 4 => "3.14159",
        5 | 6 => "-1.57080",
        7 | 8 => "1.57080",
        _ => "0.00000",
    };
    let fields = format!(
        "{}<mwg-rs:Type>Face</mwg-rs:Type>\n\
         <mwg-rs:Rotation>{rotation}</mwg-rs:Rotation>\n\
         <mwg-rs:Area stArea:x=\"{x:.6}\" stArea:y=\"{y:.6}\" stArea:w=\"{width:.6}\" \
         stArea:h=\"{height:.6}\" stArea:unit=\"normalized\"/>",
        name_element(name, "")
    );
    format!("<rdf:li{declarations} rdf:parseType=\"Resource\">\n{}</rdf:li>\n", indented(&fields))
}

pub(crate) fn list(items: &str, declarations: &str) -> String {
    let bag = indented(&format!("<rdf:Bag>\n{}</rdf:Bag>", indented(items)));
    format!("<mwg-rs:RegionList{declarations}>\n{bag}</mwg-rs:RegionList>\n")
}

pub(crate) fn regions(items: &str, frame: Frame) -> String {
    let Size { width, height } = frame.stored_size();
    let fields = format!(
        "<mwg-rs:AppliedToDimensions stDim:w=\"{width}\" stDim:h=\"{height}\" \
         stDim:unit=\"pixel\"/>\n{}",
        list(items, "")
    );
    format!("<mwg-rs:Regions rdf:parseType=\"Resource\">\n{}</mwg-rs:Regions>", indented(&fields))
}
