//! Pictures of a recipe's stages.

use gaborface::{Features, Image, ImageView, Method, Recipe};
use gaborface_gabor::{MapPlan, Wavelet};
use gaborface_lbp::LbpPlan;
use gaborface_preprocess::LightingPlan;
use gaborface_report::Picture;

use crate::{Error, Result};

pub(crate) fn pictures(recipe: &Recipe, crop: &Image<u8>) -> Result<Vec<Picture>> {
    let size = crop.size();
    let mut pictures = Vec::new();
    let mut image = crop.view().map(f32::from);
    if let Some(lighting) = recipe.lighting {
        image = LightingPlan::new(lighting, size)?.normalise(crop.view())?;
        pictures.push(Picture::scaled("Lighting normalised", image.view())?);
    } else {
        let mean = image.as_slice().iter().sum::<f32>() / size.area() as f32;
        image = image.view().map(|grey| grey - mean);
    }
    let features = match &recipe.method {
        Method::Holistic(method) => method.features.clone(),
        Method::Curvature(method) => vec![method.features(method.wavelets[0])],
        Method::Stacked(_) | Method::Whitened(_) => Vec::new(),
    };
    for set in features {
        match set {
            Features::Gabor { wavelet, .. } | Features::GaborBlocks { wavelet, .. } => {
                pictures.extend(moduli(wavelet, image.view())?);
            }
            Features::Lbp(params) => {
                let codes = LbpPlan::new(params, size)
                    .and_then(|plan| plan.codes(image.view()))
                    .map_err(|error| Error::Recogniser(error.into()))?;
                pictures.push(Picture::scaled(
                    "LBP codes",
                    codes.view().map(|code| code as f32).view(),
                )?);
            }
            _ => {}
        }
    }
    Ok(pictures)
}

/// The finest scale and the middle one, at two orientations.
fn moduli(wavelet: Wavelet, image: ImageView<'_, f32>) -> Result<Vec<Picture>> {
    let (size, mut pictures) = (image.size(), Vec::new());
    let maps = MapPlan::new(wavelet, size)
        .and_then(|plan| plan.modulus(image))
        .map_err(|error| Error::Recogniser(error.into()))?;
    let shown = [(0, wavelet.orientations / 2), (wavelet.scales / 2, wavelet.orientations / 4)];
    for (scale, orientation) in shown {
        let map =
            &maps[(scale * wavelet.orientations + orientation) * size.area()..][..size.area()];
        let caption = format!("Gabor modulus, scale {scale}, orientation {orientation}");
        pictures.push(Picture::scaled(caption, ImageView::new(map, size)?)?);
    }
    Ok(pictures)
}
