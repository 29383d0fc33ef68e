/// Why faces could not be looked for. A photo with no face in it is not an error.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DetectError {
    /// The weights are damaged, or belong to another network.
    #[error(
        "these are not usable YuNet weights ({cause}); \
         supply OpenCV's face_detection_yunet_2023mar.onnx"
    )]
    Weights {
        /// What was wrong with them.
        cause: String,
    },
    /// The photo has no pixels.
    #[error("the photo is empty; check its width and height")]
    EmptyPhoto,
    /// A setting is out of range.
    #[error("`{name}` must be {allowed}")]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// The values that it may take.
        allowed: &'static str,
    },
}

impl DetectError {
    pub(crate) fn weights(cause: impl ToString) -> Self {
        Self::Weights { cause: cause.to_string() }
    }
}
