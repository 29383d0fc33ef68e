//! Pictures of faces for the report: the stages of a recipe, and its worst errors.

use anyhow::{Context, Result};
use gaborface::{Features, Image, ImageView, Method, Recipe, Size};
use gaborface_gabor::{MapPlan, Wavelet};
use gaborface_lbp::LbpPlan;
use gaborface_preprocess::LightingPlan;
use gaborface_report::Picture;

use crate::faces::Faces;
use crate::measure::{Pair, Scored};

/// How many errors of each kind are shown.
const WORST: usize = 4;

/// Rows of pictures, each with a title.
pub type Album = Vec<(String, Vec<Picture>)>;

/// The pictures of one run.
pub fn album(scored: Scored<'_>, recipe: &Recipe, faces: &Faces<'_>) -> Result<Album> {
    let protocol = scored.protocol;
    let sample = faces.cast(&protocol.trials[0])?.probes.faces[0];
    let mut album = vec![("Stages".to_owned(), stages(recipe, sample)?)];

    let person = |sample: usize| &protocol.samples[sample].person;
    let (test, _) = protocol.studied()[0];
    let mut worst: [Vec<Pair>; 2] = Default::default();
    for trial in protocol.tested(scored.scores) {
        scored.visit_pairs(trial, test, |pair| {
            let list = &mut worst[usize::from(pair.same)];
            let badness = |pair: &Pair| if pair.same { -pair.score } else { pair.score };
            let is_worse = list.get(WORST - 1).is_none_or(|last| badness(&pair) > badness(last));
            if is_worse && pair.score.is_finite() {
                let place = list.partition_point(|other| badness(other) >= badness(&pair));
                list.insert(place, pair);
                // One pair a person, or one bad image would fill the row.
                let mut seen = std::collections::HashSet::new();
                list.retain(|pair| seen.insert(person(pair.probe)));
                list.truncate(WORST);
            }
        })?;
    }
    let titles = ["The most alike of different people", "The least alike of one person"];
    for (title, pairs) in titles.into_iter().zip(worst) {
        let picture = |pair: &Pair| {
            let [probe, gallery] = [pair.probe, pair.gallery].map(|at| &protocol.samples[at].id);
            let caption = format!("{probe} and {gallery}: {:.3}", pair.score);
            let crops = faces.crop(pair.probe).zip(faces.crop(pair.gallery));
            let (left, right) = crops.context("a scored face has no crop")?;
            Ok(Picture::grey(caption, side_by_side(left, right).view())?)
        };
        let pictures = pairs.iter().map(picture).collect::<Result<_>>()?;
        album.push((format!("{title}, in {}", test.name), pictures));
    }
    Ok(album)
}

fn side_by_side(left: &Image<u8>, right: &Image<u8>) -> Image<u8> {
    let Size { width, height } = left.size();
    Image::from_fn(Size::new(2 * width, height), |x, y| {
        if x < width { left } else { right }.view().at(x % width, y)
    })
}

fn stages(recipe: &Recipe, crop: &Image<u8>) -> Result<Vec<Picture>> {
    let size = crop.size();
    let mut pictures = vec![Picture::grey("Crop", crop.view())?];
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
                let codes = LbpPlan::new(params, size)?.codes(image.view())?;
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
    let maps = MapPlan::new(wavelet, size)?.modulus(image)?;
    let shown = [(0, wavelet.orientations / 2), (wavelet.scales / 2, wavelet.orientations / 4)];
    for (scale, orientation) in shown {
        let map =
            &maps[(scale * wavelet.orientations + orientation) * size.area()..][..size.area()];
        let caption = format!("Gabor modulus, scale {scale}, orientation {orientation}");
        pictures.push(Picture::scaled(caption, ImageView::new(map, size)?)?);
    }
    Ok(pictures)
}
