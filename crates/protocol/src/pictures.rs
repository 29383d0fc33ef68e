//! Pictures of faces for the report: the stages of a recogniser, and its worst errors.

use gaborface::{Face, Features, Image, Model, Size};
use gaborface_report::Picture;

use crate::measure::Pair;
use crate::{Faces, Part, Result, Scored};

/// How many errors of each kind are shown.
const WORST: usize = 4;

/// How many channels of each set of features are shown.
const CHANNELS: usize = 3;

/// A face's crop, that crop after any lighting step, and a few channels of each set of features.
pub fn stage_pictures(model: &Model, face: Face<'_>) -> Result<Vec<Picture>> {
    let (recipe, crop) = (model.recipe(), model.recipe().crop(face)?);
    let mut pictures = vec![Picture::grey("Crop", crop.to_image().view())?];
    if recipe.lighting.is_some() {
        for image in recipe.extractor(&Features::Grey {})?.channel_images(&crop)? {
            pictures.push(Picture::scaled("Lighting normalised", image.view())?);
        }
    }
    for extractor in model.extractors() {
        let channels = extractor.channel_images(&crop)?;
        for (number, image) in
            channels.iter().enumerate().step_by(channels.len().div_ceil(CHANNELS).max(1))
        {
            pictures.push(Picture::scaled(
                format!("{}, channel {number}", extractor.name()),
                image.view(),
            )?);
        }
    }
    Ok(pictures)
}

/// The rows of pictures of one run.
pub(crate) fn of_run(
    scored: Scored<'_>,
    stages: Vec<Picture>,
    faces: &Faces<'_>,
) -> Result<Vec<Part>> {
    let protocol = scored.protocol;
    let mut rows =
        Vec::from_iter((!stages.is_empty()).then(|| Part::Pictures("Stages".into(), stages)));

    let person = |sample: usize| &protocol.samples[sample].label;
    let test = &protocol.tests[protocol.main_test()];
    let mut worst: [Vec<Pair>; 2] = Default::default();
    for trial in protocol.tested(test, scored.scores) {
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
            let both = side_by_side(&faces.crop(pair.probe)?, &faces.crop(pair.gallery)?);
            Ok(Picture::grey(caption, both.view())?)
        };
        let pictures = pairs.iter().map(picture).collect::<Result<_>>()?;
        rows.push(Part::Pictures(format!("{title}{}", test.scope()), pictures));
    }
    Ok(rows)
}

fn side_by_side(left: &Image<u8>, right: &Image<u8>) -> Image<u8> {
    let Size { width, height } = left.size();
    Image::from_fn(Size::new(2 * width, height), |x, y| {
        if x < width { left } else { right }.view().at(x % width, y)
    })
}
