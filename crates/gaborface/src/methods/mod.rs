//! The methods. Each is one module, and one entry in the list below.

pub mod curvature;
pub mod holistic;
pub(crate) mod method;
pub mod stacked;
pub mod whitened;

use serde::{Deserialize, Deserializer, Serialize};

use crate::error::{Error, Result};
use crate::sources::{Extractor, Input};
use method::{Encoder, Fitted, Learner, TrainingSet};

macro_rules! methods {
    ($($(#[$doc:meta])* $kind:literal => $name:ident($settings:ty),)*) => {
        /// The families of recogniser.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "kind")]
        pub enum Method {
            $($(#[$doc])* #[serde(rename = $kind)] $name($settings),)*
        }

        #[derive(Debug, Clone, Serialize, Deserialize)]
        pub(crate) enum Learned {
            $($name(<$settings as Learner>::Learned),)*
        }

        impl Method {
            pub(crate) fn learner(&self) -> &dyn Learner {
                match self {
                    $(Self::$name(settings) => settings,)*
                }
            }

            pub(crate) fn train(&self, input: Input, set: &TrainingSet<'_>) -> Result<Fitted<Learned>> {
                match self {
                    $(Self::$name(settings) => {
                        let Fitted { learned, note, calibration } = settings.train(input, set)?;
                        Ok(Fitted { learned: Learned::$name(learned), note, calibration })
                    })*
                }
            }

            pub(crate) fn extractors(&self, input: Input, learned: &Learned) -> Result<Vec<Extractor>> {
                match (self, learned) {
                    $((Self::$name(settings), Learned::$name(learned)) => settings.extractors(input, learned),)*
                    _ => Err(Error::recipe("its method is not the one that was trained")),
                }
            }

            /// What is wrong with `settings` for the method of this `kind`, if anything is.
            pub(crate) fn fault_in<'de, D: Deserializer<'de>>(kind: &str, settings: D) -> Option<D::Error> {
                match kind {
                    $($kind => <$settings>::deserialize(settings).err(),)*
                    _ => None,
                }
            }
        }

        impl Learned {
            pub fn encoder(&self) -> &dyn Encoder {
                match self {
                    $(Self::$name(learned) => learned,)*
                }
            }
        }
    };
}

// A method's place in this list is its number in a model's file, so add to the end.
methods! {
    /// Whole-face feature sets, joined and projected once.
    "holistic" => Holistic(holistic::Holistic),
    /// Block classifiers on curvature wavelets, joined by their scores.
    "curvature" => Curvature(curvature::Curvature),
    /// Block discriminants on feature maps, under one over all blocks.
    "stacked" => Stacked(stacked::Stacked),
    /// One fixed descriptor, with the variation within people damped.
    "whitened" => Whitened(whitened::Whitened),
}
