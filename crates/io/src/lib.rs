//! Photos, folders and lists as labelled grey images.
