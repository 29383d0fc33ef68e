//! Local DCT features of an image.
