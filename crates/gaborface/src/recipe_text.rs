//! Reading a recipe's TOML as people type it, with errors that point at the line at fault.

use serde::Deserialize;
use serde::de::Error as _;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer, Error};

use crate::Recipe;
use crate::curvature::Curvature;
use crate::holistic::Holistic;
use crate::stacked::Stacked;
use crate::whitened::Whitened;

pub(crate) fn parse(text: &str) -> Result<Recipe, Error> {
    // Text that is copied from a web page often has no-break spaces.
    let text = text.replace('\u{a0}', " ");
    let mut document = DeTable::parse(&text)?;
    let table = document.get_mut();
    table.get_mut("method").into_iter().for_each(lower_words);

    // The `toml` crate would ignore a third number.
    let size = table.get("crop").and_then(|crop| crop.get_ref().get("size")?.get_ref().as_array());
    if size.is_some_and(|sides| sides.len() > 2) {
        return Err(Error::custom("the crop's `size` must be [width, height]"));
    }
    let method = table.get("method").cloned();
    Recipe::deserialize(Deserializer::from(document)).map_err(|error| {
        let mut error = method.and_then(error_within_method).unwrap_or(error);
        error.set_input(Some(&text));
        error
    })
}

/// Every string in a method is a word of ours, so `"LBP"` can only mean `"lbp"`.
fn lower_words(value: &mut Spanned<DeValue<'_>>) {
    match value.get_mut() {
        DeValue::String(word) => word.to_mut().make_ascii_lowercase(),
        DeValue::Array(values) => values.iter_mut().for_each(lower_words),
        DeValue::Table(table) => table.iter_mut().for_each(|(_, value)| lower_words(value)),
        _ => {}
    }
}

/// serde copies a table that is tagged by `kind`, and so blames its first line for any fault in it.
/// Reading the table as the kind that it names keeps the places.
fn error_within_method(method: Spanned<DeValue<'_>>) -> Option<Error> {
    let span = method.span();
    let DeValue::Table(mut settings) = method.into_inner() else { return None };
    let kind = settings.remove("kind")?;
    let settings = Deserializer::from(Spanned::new(span, settings));
    match kind.get_ref().as_str()? {
        "holistic" => Holistic::deserialize(settings).err(),
        "curvature" => Curvature::deserialize(settings).err(),
        "stacked" => Stacked::deserialize(settings).err(),
        "whitened" => Whitened::deserialize(settings).err(),
        _ => None,
    }
}
