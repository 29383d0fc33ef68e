//! What is kept of a group of faces, so that comparing two takes one inner product.

use std::borrow::Cow;
use std::collections::HashSet;

use gaborface_tensor::simd;

use crate::templates::Templates;

#[derive(Debug, Clone, Default)]
pub(super) struct Group {
    pub faces: Vec<usize>,
    /// Those of its faces' photos that show other faces too.
    photos: HashSet<usize>,
    /// The sum of its faces' directions. That of one face is made when it is needed.
    sum: Option<Vec<f32>>,
    squared_length: f32,
    /// The means over its faces.
    pub traits: Traits,
}

/// What a face brings to a group, beside its direction.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Traits {
    /// The mean and the deviation of its cosines with the model's cohort.
    pub cohort: [f32; 2],
    /// Its distance at the model's calibrated threshold.
    pub reach: f32,
    /// How like it the nearest strangers in the album are.
    pub crowding: f32,
}

impl Group {
    pub fn of_face(face: usize, shared_photo: Option<usize>, traits: Traits) -> Self {
        let photos = shared_photo.into_iter().collect();
        Self { faces: vec![face], photos, sum: None, squared_length: 1.0, traits }
    }

    pub fn count(&self) -> f32 {
        self.faces.len() as f32
    }

    pub fn sum(&self, templates: &Templates) -> Cow<'_, [f32]> {
        self.sum.as_deref().map_or_else(|| templates.direction(self.faces[0]).into(), Cow::from)
    }

    pub fn length(&self) -> f32 {
        self.squared_length.sqrt().max(f32::EPSILON)
    }

    /// The mean cosine of its faces with each other, which for one is 1.
    pub fn consistency(&self) -> f32 {
        let count = self.count();
        let pairs = (self.squared_length - count) / (count * (count - 1.0));
        if self.faces.len() > 1 { pairs.min(1f32.next_down()) } else { 1.0 }
    }

    pub fn shares_a_photo(&self, other: &Self) -> bool {
        !self.photos.is_disjoint(&other.photos)
    }

    /// It is quickest if `other` is the smaller.
    pub fn absorb(&mut self, other: Self, templates: &Templates) {
        let mut sum = self.sum.take().unwrap_or_else(|| self.sum(templates).into_owned());
        sum.iter_mut().zip(other.sum(templates).iter()).for_each(|(sum, more)| *sum += more);
        let share = other.count() / (self.count() + other.count());
        let mean = |own: f32, more: f32| own + share * (more - own);
        let (own, more) = (self.traits, other.traits);
        self.traits = Traits {
            cohort: [0, 1].map(|which| mean(own.cohort[which], more.cohort[which])),
            reach: mean(own.reach, more.reach),
            crowding: mean(own.crowding, more.crowding),
        };
        (self.squared_length, self.sum) = (simd::dot(&sum, &sum), Some(sum));
        self.faces.extend(other.faces);
        self.photos.extend(other.photos);
    }
}
