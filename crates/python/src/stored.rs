//! Settings from JSON, and values to and from the bytes of a pickle.

use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::errors::{Failure, Result};

pub fn settings<T: DeserializeOwned>(json: &str) -> Result<T> {
    // By way of a `Value`, the message has no line and column.
    let parsed = serde_json::from_str(json).and_then(serde_json::from_value);
    parsed.map_err(|error| Failure::input(format!("{error}, in the settings {json}")))
}

/// The variant that the argument `keyword` calls `name`.
pub fn named<T: DeserializeOwned>(keyword: &str, name: &str) -> Result<T> {
    let refuse = |error: value::Error| Failure::input(format!("{keyword}: {error}"));
    T::deserialize(name.into_deserializer()).map_err(refuse)
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("settings have text keys")
}

pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::legacy()).expect("these types all encode")
}

pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    match bincode::serde::decode_from_slice(bytes, bincode::config::legacy()) {
        Ok((value, read)) if read == bytes.len() => Ok(value),
        _ => Err(Failure::input("this pickle is damaged, or from another version of gaborface")),
    }
}
