//! The head as a function of position in the face plane.

use crate::shapes::{hill, mix, positive, smooth_noise, step};
use crate::{Person, Shot};

/// The head, hair and shoulders lie within this far to either side of the nose.
pub(crate) const HALF_WIDTH: f32 = 2.0;
/// They lie between these levels.
pub(crate) const LEVELS: [f32; 2] = [-2.0, 3.2];

/// What a pixel sees.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// Towards the camera, in eye distances.
    pub height: f32,
    pub albedo: f32,
    /// 1 on the person and 0 on the backdrop.
    pub cover: f32,
}

/// What is seen of `person` at (`x`, `y`) in the face plane.
#[inline(always)]
pub(crate) fn sample(person: &Person, shot: &Shot, x: f32, y: f32) -> Sample {
    let (u, v) = undo_pose(person, shot, x, y);
    let mut skin = Sample { height: 0.0, albedo: person.skin_tone, cover: 1.0 };
    add_complexion(&mut skin, person, u, v);
    add_nose(&mut skin, person, u, v);
    add_mouth(&mut skin, person, shot, u.abs(), v);
    add_brows(&mut skin, person, shot, u.abs(), v);
    add_eyes(&mut skin, person, shot, u, v);
    frame(skin, person, shot, u, v)
}

/// Turning moves each point by its depth relative to the eyes, which therefore stay in place.
#[inline(always)]
fn undo_pose(person: &Person, shot: &Shot, x: f32, y: f32) -> (f32, f32) {
    let nose = person.nose_height * hill(x / 0.5, (y - 0.55) / 0.6);
    let depth = 0.4 * (0.25 - x * x) + nose + 0.15 * hill(x / 1.2, y - 1.1);
    let stray = shot.distortion * (1.0 - hill((x.abs() - 0.5) / 0.5, y / 0.5));
    let stray_x = stray * smooth_noise(shot.seed, 1.5 * x, 1.5 * y);
    let stray_y = stray * smooth_noise(!shot.seed, 1.5 * x, 1.5 * y);
    (x - shot.yaw * depth + stray_x, y - shot.pitch * depth + stray_y)
}

#[inline(always)]
fn add_complexion(skin: &mut Sample, person: &Person, u: f32, v: f32) {
    let (seed, side) = (person.texture_seed, u.abs());
    let blotches = smooth_noise(seed, 5.0 * u, 5.0 * v);
    let pores = smooth_noise(!seed, 17.0 * u, 17.0 * v);
    skin.albedo *= 1.0 + person.blotches * (blotches + 0.7 * pores);
    skin.height += person.cheek_height * hill((side - 0.58) / 0.5, (v - 0.5) / 0.5)
        + 0.07 * hill(u / 0.5, (v - person.chin + 0.3) / 0.3);
    let beard_line = person.nose_length + 0.13 - 0.35 * u * u;
    let beard = person.beard * step((v - beard_line) / 0.18);
    skin.albedo = mix(skin.albedo, person.hair_tone * (1.0 + 0.6 * pores), beard);
}

#[inline(always)]
fn add_nose(skin: &mut Sample, person: &Person, u: f32, v: f32) {
    let (below_tip, across) = (v - person.nose_length, u.abs() / person.nose_half_width);
    let along = step(0.5 + (below_tip + 0.05) / 1.05) * step(-(below_tip - 0.02) / 0.24);
    let ridge = hill(across / 1.05, 0.0) * along;
    let wing = hill((across - 0.66) / 0.48, (below_tip + 0.03) / 0.15);
    skin.height += person.nose_height * (ridge + 0.27 * wing);
    skin.albedo *= 1.0 - 0.75 * hill((across - 0.48) / 0.36, (below_tip - 0.055) / 0.055);
}

#[inline(always)]
fn add_mouth(skin: &mut Sample, person: &Person, shot: &Shot, side: f32, v: f32) {
    let half_width = person.mouth_half_width * (1.0 + 0.16 * shot.smile);
    let across = side / half_width;
    let fullness = positive(1.0 - across * across);
    let curve = shot.smile * 0.1 * (0.7 - fullness);
    let gap = 0.5 * shot.mouth_opening * fullness;
    let below = v - person.mouth_level + curve - gap;
    let from_gap = below.abs() - gap;
    let within = step((1.0 - across) / 0.2);

    let upper = 0.75 - 0.25 * hill(side / 0.09, 0.0);
    let thickness = person.lip_thickness * fullness * if below < 0.0 { upper } else { 1.1 };
    let lips = within * step((thickness - from_gap) / 0.04);
    skin.albedo = mix(skin.albedo, person.skin_tone * person.lip_tone, lips);
    skin.height += 0.025 * hill(across / 1.1, (from_gap - 0.06) / 0.11);
    skin.albedo = mix(skin.albedo, 0.1, 0.9 * within * step((0.014 - from_gap) / 0.035));
    let teeth = step((-from_gap - 0.015) / 0.02) * step((0.012 - below) / 0.02);
    skin.albedo = mix(skin.albedo, 0.75, teeth);

    // The fold from the nose's wing to the corner of the mouth.
    let down = (v - person.nose_length) / (person.mouth_level - person.nose_length);
    let fold = mix(person.nose_half_width + 0.07, half_width + 0.12, down * (1.5 - 0.5 * down));
    let strength = 0.1 * person.creases + 0.16 * positive(shot.smile);
    skin.albedo *= 1.0 - strength * hill((side - fold) / 0.07, (down - 0.45) / 0.85);
}

#[inline(always)]
fn add_brows(skin: &mut Sample, person: &Person, shot: &Shot, side: f32, v: f32) {
    let outwards = side - 0.53;
    let arch = (person.brow_arch * outwards + person.brow_slant) * outwards;
    let below = v - (person.brow_level - shot.brow_raise + arch);
    let brow = hill(outwards / 0.44, below / (person.brow_thickness * (1.2 - outwards)));
    skin.albedo = mix(skin.albedo, person.hair_tone, 0.9 * step(1.4 * brow - 0.5));
    skin.height += 0.03 * hill(outwards / 0.6, (v - person.brow_level) / 0.25);
}

#[inline(always)]
fn add_eyes(skin: &mut Sample, person: &Person, shot: &Shot, u: f32, v: f32) {
    let outwards = u.abs() - 0.5;
    let socket = hill((outwards + 0.03) / 0.46, (v + 0.02) / 0.33);
    skin.height += person.socket_depth * (0.45 * hill(outwards / 0.28, v / 0.18) - socket);
    skin.albedo *= 1.0 - 0.2 * socket;

    let across = outwards / person.eye_half_width;
    let almond = person.eye_opening * shot.lid_opening * (1.0 - across * across);
    let level = v + person.eye_slant * outwards - 0.012;
    let (under_lid, over_lid) = (level + 1.1 * almond, 0.75 * almond - level);
    let crease = hill(across / 1.3, (under_lid + 0.06) / 0.03);
    let bag = person.creases * hill(across / 1.2, (over_lid + 0.09) / 0.04);
    skin.albedo *= 1.0 - 0.25 * crease - 0.14 * bag;

    let from_pupil = u - 0.5f32.copysign(u) - shot.gaze;
    let radius = (from_pupil * from_pupil + v * v).sqrt();
    let iris = person.iris_tone * mix(0.2, 1.0, step((radius - 0.038) / 0.02));
    let glint = 0.6 * hill((from_pupil - 0.02) / 0.025, (v + 0.025) / 0.025);
    let eyeball = mix(iris + glint, 0.78, step((radius - 0.092) / 0.025));
    skin.albedo = mix(skin.albedo, eyeball, step(under_lid / 0.025) * step(over_lid / 0.025));
    skin.albedo *= 1.0 - 0.85 * hill(across / 1.45, under_lid / 0.032);
    skin.albedo *= 1.0 - 0.3 * hill(across / 1.3, over_lid / 0.022);
}

/// Wraps `skin` round a skull, and sets that among ears, neck, shoulders and hair.
#[inline(always)]
fn frame(skin: Sample, person: &Person, shot: &Shot, u: f32, v: f32) -> Sample {
    let (side, lower) = (u.abs(), positive(v - 0.3));
    let across = side * (1.0 + person.jaw_taper * lower) / person.half_width;
    let along = lower / (person.chin - 0.3) + positive(-v) / 1.6;
    let radius_squared = across * across + along * along * (0.6 + 0.4 * along);
    let face = step((1.0 - radius_squared) / 0.07);
    let skull = 0.75 * (positive(1.0 - radius_squared) + 0.08).sqrt();

    let ear = hill((side - person.half_width - 0.03) / 0.2, (v - 0.3) / 0.45);
    let neck = step((0.72 - side) / 0.05) * step((v - 1.0) / 0.1);
    let shirt_line = 2.15 + 0.12 * u * u + 0.4 * hill(u / 0.85, 0.0);
    let shirt = step((v - shirt_line) / 0.05) * step((1.6 - side) / 0.3) * step((2.95 - v) / 0.4);
    let bare = 1.0 - (1.0 - face) * (1.0 - neck * step((2.6 - v) / 0.1)) * step(0.5 - 6.0 * ear);
    let behind =
        person.skin_tone * (0.8 - 0.35 * ear * ear - 0.25 * step((1.5 - radius_squared) / 0.9));
    let body = mix(mix(behind, skin.albedo, face), 0.9 - shot.backdrop, shirt);

    let strands =
        smooth_noise(person.texture_seed, 22.0 * u / (2.2 + 0.5 * v).abs().sqrt(), 2.0 * v);
    let hairline = person.hairline + shot.hair_shift + person.parting * u + 0.06 * strands;
    let fringe = step((hairline + 0.6 * across * across * across * across - v) / 0.1);
    let (mane_x, mane_y) = (side / (person.half_width + 0.2), positive(-v - 0.1) / 1.65);
    let mane = step((1.0 - mane_x * mane_x - mane_y * mane_y + 0.04 * strands) / 0.08)
        * step((person.hair_length - v + 0.15 * strands) / 0.2);
    let hair = mane * mix(1.0 - neck, fringe, face);

    Sample {
        height: skull + face * skin.height,
        albedo: mix(body, person.hair_tone * (1.0 + 0.35 * strands), hair),
        cover: 1.0 - (1.0 - bare) * (1.0 - shirt) * (1.0 - hair),
    }
}
