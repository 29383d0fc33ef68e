//! Reading a recipe's TOML as people type it, with errors that point at the line at fault.

use serde::de::{DeserializeOwned, Error as _};
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer, Error};

use crate::methods::Method;

pub(crate) fn parse<Recipe: DeserializeOwned>(text: &str) -> Result<Recipe, Error> {
    // Text that is copied from a web page often has no-break spaces.
    let text = text.replace('\u{a0}', " ");
    let mut document = DeTable::parse(&text)?;
    let table = document.get_mut();
    table.get_mut("method").into_iter().for_each(lower_words);
    table.get_mut("method").and_then(name_the_kind_of_maps);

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

/// A set under `maps` that has a `filter` need not say that it is of that kind.
fn name_the_kind_of_maps(method: &mut Spanned<DeValue<'_>>) -> Option<()> {
    let DeValue::Table(settings) = method.get_mut() else { return None };
    let DeValue::Array(sets) = settings.get_mut("maps")?.get_mut() else { return None };
    for set in sets.iter_mut() {
        let span = set.span();
        if let DeValue::Table(set) = set.get_mut()
            && set.contains_key("filter")
        {
            let maps = Spanned::new(span.clone(), DeValue::String("maps".into()));
            set.entry(Spanned::new(span, "kind".into())).or_insert(maps);
        }
    }
    Some(())
}

/// serde copies a table that is tagged by `kind`, and so blames its first line for any fault in it.
/// Reading the table as the kind that it names keeps the places.
fn error_within_method(method: Spanned<DeValue<'_>>) -> Option<Error> {
    let span = method.span();
    let DeValue::Table(mut settings) = method.into_inner() else { return None };
    let kind = settings.remove("kind")?;
    let settings = Deserializer::from(Spanned::new(span, settings));
    Method::fault_in(kind.get_ref().as_str()?, settings)
}
