//! Everything that is chosen rather than learned.

use gaborface_preprocess::{Geometry, LightingParams, PoseParams};
use gaborface_tensor::{Eyes, Image, ImageView, Labels};
use serde::{Deserialize, Serialize};

use crate::crop::{Crop, Cropper};
use crate::error::{Error, FaceProblem, Result, require, require_within};
use crate::face::Face;
use crate::methods::Method;
use crate::sources::{Extractor, Features, Input, Lighting, USUAL_CELL};
use crate::{limits, memory, recipe_text};

/// Everything that is chosen rather than learned. Its text form is TOML, in which an unknown key
/// is an error.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// What results and messages call it.
    pub name: String,
    /// The size of a face, and where its eyes are.
    pub crop: Geometry,
    /// If given, a face with five landmarks is turned to the front as it is cropped.
    pub pose: Option<PoseParams>,
    /// The lighting normalisation before all features, if any.
    pub lighting: Option<LightingParams>,
    /// The features, and how to learn from them.
    pub method: Method,
}

impl Recipe {
    /// Reads and checks a recipe's text.
    pub fn from_toml(text: &str) -> Result<Self> {
        let recipe: Self = recipe_text::parse(text).map_err(Error::recipe)?;
        recipe.check()?;
        Ok(recipe)
    }

    /// Reads and checks a recipe's text for faces that come with vectors of these names and lengths.
    /// A set of `outside` features must be one of those, and need not give its `length`.
    pub fn from_toml_with(text: &str, vectors: &[(&str, usize)]) -> Result<Self> {
        let mut recipe: Self = recipe_text::parse(text).map_err(Error::recipe)?;
        let sets = match &mut recipe.method {
            Method::Holistic(method) => &mut method.features[..],
            Method::Stacked(method) => &mut method.maps,
            Method::Whitened(method) => &mut method.maps,
            Method::Curvature(_) => &mut [],
        };
        for set in sets {
            if let Features::Outside(outside) = set {
                outside.fit_to(vectors)?;
            }
        }
        recipe.check()?;
        Ok(recipe)
    }

    /// The recipe's text, with every default spelt out.
    pub fn to_toml(&self) -> Result<String> {
        toml::to_string(self).map_err(Error::recipe)
    }

    /// Checks every setting, without training.
    pub fn check(&self) -> Result<()> {
        let is_plain = !self.name.trim().is_empty() && !self.name.contains(char::is_control);
        require(
            is_plain && self.name.len() <= limits::LONGEST_NAME,
            &format!("give a `name` of one line and at most {} bytes", limits::LONGEST_NAME),
        )?;
        for side in [self.crop.size.width, self.crop.size.height] {
            require_within("size", side, 2..=limits::LONGEST_SIDE)?;
        }
        self.crop.validate().map_err(Error::in_key("crop"))?;
        self.cropper()?;
        Lighting::new(self.lighting, self.crop.size)?;
        self.method.learner().check(self.input())
    }

    /// Checks every setting, and that training on faces with these `labels` should fit in the
    /// memory that this process may take. Call it before gathering the faces: training does not.
    pub fn check_memory(&self, labels: &Labels) -> Result<()> {
        memory::check(labels.len(), self.training_bytes(labels)?)
    }

    /// About the most memory that training on faces with these `labels` takes at once, with the
    /// faces themselves.
    pub fn training_bytes(&self, labels: &Labels) -> Result<u64> {
        self.check()?;
        let (faces, people) = (labels.len() as f64, labels.classes() as f64);
        let learning = self.method.learner().training_bytes(self.input(), faces, people)?;
        Ok((learning
            + memory::batch_bytes(labels.len())
            + faces * memory::face_bytes(self.crop.size)) as u64)
    }

    /// The face as this recipe's features see it: aligned by its landmarks, turned to the front if
    /// the recipe says so, or resized whole.
    pub fn crop<'a>(&self, face: impl Into<Face<'a>>) -> Result<Crop<'a>> {
        self.cropper()?.crop(face.into()).map_err(|problem| Error::Face { index: 0, problem })
    }

    /// Cuts this recipe's grey crop from `image` by its `eyes`. Without eyes the image is taken to be a
    /// face crop already, and is resized whole.
    pub fn crop_face(&self, image: ImageView<'_, u8>, eyes: Option<Eyes>) -> Result<Image<u8>> {
        Ok(self.crop.crop(image, eyes)?)
    }

    /// Says whether a crop would be refused, so that a caller can set it aside and go on.
    pub fn check_face<'a>(&self, face: impl Into<Face<'a>>) -> Result<(), FaceProblem> {
        face.into().check(self.crop.size)
    }

    /// Takes `features` from this recipe's crops, after its lighting step.
    pub fn extractor(&self, features: &Features) -> Result<Extractor> {
        features.extractor(self.input())
    }

    pub(crate) fn input(&self) -> Input {
        Input { size: self.crop.size, lighting: self.lighting, cell: USUAL_CELL }
    }

    pub(crate) fn cropper(&self) -> Result<Cropper> {
        Cropper::new(self.crop, self.pose)
    }
}
