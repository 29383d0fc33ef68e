//! XMP's subset of RDF, in which one structure or value has several spellings.

use std::ops::Range;

use roxmltree::{Attribute, Document, Node};

use crate::Cause;

/// A namespace, with its usual prefix.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Namespace {
    pub prefix: &'static str,
    pub uri: &'static str,
}

pub(crate) const RDF: Namespace =
    Namespace { prefix: "rdf", uri: "http://www.w3.org/1999/02/22-rdf-syntax-ns#" };

pub(crate) fn parse(text: &str) -> Result<Document<'_>, Cause> {
    Document::parse(text).map_err(|error| Cause::Damaged(error.to_string()))
}

/// The `rdf:RDF` element, which holds the descriptions.
pub(crate) fn root<'a>(document: &'a Document<'a>) -> Result<Node<'a, 'a>, Cause> {
    let root = document.descendants().find(|node| node.has_tag_name((RDF.uri, "RDF")));
    root.ok_or_else(|| Cause::Damaged("it has no rdf:RDF element".into()))
}

/// A property of the photo, from whichever description has it.
pub(crate) fn property<'a>(
    root: Node<'a, 'a>,
    namespace: Namespace,
    name: &str,
) -> Option<Field<'a>> {
    let descriptions = root.children().filter(Node::is_element);
    let fields = descriptions.filter_map(|node| Structure(node).field(namespace, name));
    fields.min_by_key(|field| field.is_empty())
}

/// The element whose attributes and children are the fields of a structure.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Structure<'a>(pub Node<'a, 'a>);

impl<'a> Structure<'a> {
    pub fn field(self, namespace: Namespace, name: &str) -> Option<Field<'a>> {
        let name = (namespace.uri, name);
        let element = || self.0.children().find(|child| child.has_tag_name(name));
        self.0.attribute_node(name).map(Field::Attribute).or_else(|| element().map(Field::Element))
    }

    /// The value of a simple field, unless it is missing or blank.
    pub fn text(self, namespace: Namespace, name: &str) -> Option<String> {
        self.field(namespace, name)?.text()
    }
}

/// A field, or an item of an array.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Field<'a> {
    Attribute(Attribute<'a, 'a>),
    Element(Node<'a, 'a>),
}

impl<'a> Field<'a> {
    /// Its place in the text.
    pub fn range(self) -> Range<usize> {
        match self {
            Self::Attribute(attribute) => attribute.range(),
            Self::Element(element) => element.range(),
        }
    }

    /// Its value, unless that is blank. Of alternatives in several languages, this is the first.
    pub fn text(self) -> Option<String> {
        let text = match self {
            Self::Attribute(attribute) => attribute.value().to_owned(),
            Self::Element(element) => {
                let is_value = |node: &Node| {
                    ["li", "value"].into_iter().any(|name| node.has_tag_name((RDF.uri, name)))
                };
                let value = element.descendants().find(is_value).unwrap_or(element);
                value.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
            }
        };
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// Whether nothing is lost by removing it.
    pub fn is_empty(self) -> bool {
        let has_parts = |element: Node| {
            element.children().any(|child| child.is_element() || child.is_comment())
                || element.attributes().any(|one| !["parseType", "lang"].contains(&one.name()))
        };
        self.text().is_none() && !matches!(self, Self::Element(element) if has_parts(element))
    }

    pub fn structure(self) -> Option<Structure<'a>> {
        let Self::Element(element) = self else { return None };
        let nested = element.children().find(|child| child.has_tag_name((RDF.uri, "Description")));
        Some(Structure(nested.unwrap_or(element)))
    }

    /// The element that holds its items, if it is an array.
    pub fn array(self) -> Option<Node<'a, 'a>> {
        let Self::Element(element) = self else { return None };
        let is_array =
            |node: &Node| ["Bag", "Seq"].into_iter().any(|name| node.has_tag_name((RDF.uri, name)));
        element.children().find(is_array)
    }
}
