use gaborface_preprocess::{align, resize};
use gaborface_tensor::{Eyes, Image, ImageView, Labels};
use serde::{Deserialize, Serialize};

use crate::curvature::Curvature;
use crate::error::{require, require_within};
use crate::features::lighting_plan;
use crate::holistic::{Discriminant, Holistic};
use crate::stacked::Stacked;
use crate::whitened::Whitened;
use crate::{
    Error, Extractor, Face, FaceProblem, Features, Geometry, LightingParams, Model, Result,
    TrainOptions, limits, memory, recipe_text, training,
};

/// Everything that is chosen rather than learned. Its text form is TOML, in which an unknown key
/// is an error.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// What results and messages call it.
    pub name: String,
    /// The size of a face, and where its eyes are.
    pub crop: Geometry,
    /// The lighting normalisation before all features, if any.
    pub lighting: Option<LightingParams>,
    /// The features, and how to learn from them.
    pub method: Method,
}

/// The families of recogniser.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Method {
    /// Whole-face feature sets, joined and projected once.
    Holistic(Holistic),
    /// Block classifiers on curvature wavelets, joined by their scores.
    Curvature(Curvature),
    /// Block discriminants on feature maps, under one over all blocks.
    Stacked(Stacked),
    /// One fixed descriptor, with the variation within people damped.
    Whitened(Whitened),
}

impl Recipe {
    /// The names of the built-in recipes.
    pub const BUILTIN: [&str; 4] = ["gabor-lbp", "curvature", "best", "quick"];

    /// The built-in recipe of this name.
    pub fn builtin(name: &str) -> Result<Self> {
        Self::from_toml(match name.to_lowercase().as_str() {
            "gabor-lbp" => include_str!("../recipes/gabor-lbp.toml"),
            "curvature" => include_str!("../recipes/curvature.toml"),
            "best" => include_str!("../recipes/best.toml"),
            "quick" => include_str!("../recipes/quick.toml"),
            _ => return Err(Error::UnknownRecipe { name: name.to_owned() }),
        })
    }

    /// Reads and checks a recipe's text.
    pub fn from_toml(text: &str) -> Result<Self> {
        let recipe = recipe_text::parse(text).map_err(Error::recipe)?;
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
        lighting_plan(self.lighting, self.crop.size)?;
        match &self.method {
            Method::Holistic(method) => method.check(self),
            Method::Curvature(method) => method.check(self),
            Method::Stacked(method) => method.check(self),
            Method::Whitened(method) => method.check(self),
        }
    }

    /// Checks every setting, and that training on faces with these `labels` should fit in the
    /// memory that this process may take. Training does so too, but needs the faces first.
    pub fn check_memory(&self, labels: &Labels) -> Result<()> {
        self.check()?;
        memory::check(self, labels, memory::available())
    }

    /// The same recipe with its one KDCV kernel replaced by the first paper's candidates, among
    /// which training chooses on held-out people. Any other recipe is unchanged.
    pub fn with_kernel_choice(mut self) -> Self {
        if let Method::Holistic(method) = &mut self.method
            && matches!(&method.discriminant, Discriminant::Kdcv { kernels } if kernels.len() == 1)
        {
            method.discriminant = Discriminant::choosing_kernel();
        }
        self
    }

    /// Cuts this recipe's crop from `image` by its `eyes`. Without eyes the image is taken to be a
    /// face crop already, and is resized whole.
    pub fn crop_face(&self, image: ImageView<'_, u8>, eyes: Option<Eyes>) -> Result<Image<u8>> {
        Ok(match eyes {
            Some(eyes) => align(image, eyes, &self.crop)?,
            None => resize(image, self.crop.size)?,
        })
    }

    /// Says whether a crop would be refused, so that a caller can set it aside and go on.
    pub fn check_face<'a>(
        &self,
        face: impl Into<Face<'a>>,
    ) -> std::result::Result<(), FaceProblem> {
        face.into().check(self.crop.size)
    }

    /// Takes `features` from this recipe's crops, after its lighting step.
    pub fn extractor(&self, features: &Features) -> Result<Extractor> {
        Extractor::new(features, self.lighting, self.crop.size)
    }

    /// Learns from `faces`, whose people `labels` gives.
    pub fn train<'a>(
        &self,
        faces: impl IntoIterator<Item = impl Into<Face<'a>>>,
        labels: &Labels,
    ) -> Result<Model> {
        self.train_with(faces, labels, TrainOptions::default())
    }

    /// [`train`](Self::train), with calibration or progress reports.
    pub fn train_with<'a>(
        &self,
        faces: impl IntoIterator<Item = impl Into<Face<'a>>>,
        labels: &Labels,
        options: TrainOptions<'_>,
    ) -> Result<Model> {
        self.check_memory(labels)?;
        training::train(self, crate::face::checked(faces, self.crop.size)?, labels, options)
    }
}
