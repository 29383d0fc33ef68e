//! Contests of local binary patterns, in cells of 8×8 pixels.
//!
//! Libraries differ on borders, ties and the order of bins. So what is compared is the share of all
//! pixels in each uniform bin, sorted.

use anyhow::Result;
use gaborface::{Image, Size};
use gaborface_lbp::{LbpParams, LbpPlan, Operator};
use imageproc::local_binary_patterns::{count_transitions, local_binary_pattern};
use serde_json::json;

use super::contest::{Contest, Same};
use super::inputs::photo;
use crate::peers::Array;

pub const fn circle(points: u32, radius: u8) -> Operator {
    Operator::Circular { points, radius: radius as f32 }
}

pub fn lbp(contest: &mut Contest<'_>, size: Size, operator: Operator) -> Result<()> {
    let image = photo(size, 1, 1)?;
    let radius = if let Operator::Circular { radius, .. } = operator { radius as u32 } else { 1 };
    if operator == Operator::Square {
        enter_imageproc(contest, &image);
    }
    let settings = json!({"points": operator.points(), "radius": radius});
    contest.enter(settings, &[Array::image("image", &image)])?;
    let plan = LbpPlan::new(LbpParams::default().with_operator(operator), size)?;
    let (mut scratch, mut out) = (plan.scratch(), vec![0.0; plan.output_len()]);
    contest.time(|| Ok(plan.extract_into(image.view(), &mut scratch, &mut out)?))?;
    contest.check(Same::Task(0.25), &sorted_shares(&out, plan.bins()))
}

fn sorted_shares(histograms: &[f32], bins: usize) -> Vec<f32> {
    let count = |bin| histograms.iter().skip(bin).step_by(bins).sum();
    let mut counts: Vec<f32> = (0..bins).map(count).collect();
    counts.sort_by(f32::total_cmp);
    let total: f32 = counts.iter().sum();
    counts.iter().map(|count| count / total).collect()
}

/// imageproc codes one pixel a call, and leaves the histograms to its caller.
fn enter_imageproc(contest: &mut Contest<'_>, image: &Image<u8>) {
    const BINS: usize = 59;

    let (width, height) = (image.size().width as u32, image.size().height as u32);
    let image = image::GrayImage::from_raw(width, height, image.as_slice().to_vec());
    let image = image.expect("a pixel for each place");
    let mut bin_of = [BINS as u8 - 1; 256];
    for (bin, code) in (0..).zip((0..=u8::MAX).filter(|&code| count_transitions(code) <= 2)) {
        bin_of[usize::from(code)] = bin;
    }
    let across = width.div_ceil(8);
    let work = move || {
        let mut histograms = vec![0.0; (across * height.div_ceil(8)) as usize * BINS];
        for y in 0..height {
            for x in 0..width {
                if let Some(code) = local_binary_pattern(&image, x, y) {
                    let cell = (y / 8 * across + x / 8) as usize;
                    histograms[cell * BINS + usize::from(bin_of[usize::from(code)])] += 1.0;
                }
            }
        }
        Ok(histograms)
    };
    contest.enter_rust("imageproc", work, |histograms| sorted_shares(histograms, BINS));
}
