//! Open-set identification in small random galleries: how often a stranger is named, and how often
//! one of the gallery's own people is.

use gaborface::{
    Index, Labels, Model, Portrait, Recipe, Result, Route, SearchParams, Templates, Verdict,
};
use rayon::prelude::*;

/// The most probes of each sort in a draw. The galleries vary more than their probes do.
const MOST_STRANGERS: usize = 100;
const MOST_OWN: usize = 40;

/// The portraits of some people, all by one route.
#[derive(Debug, Clone)]
pub struct People {
    /// The faces.
    pub portraits: Vec<Portrait>,
    /// Who each is.
    pub labels: Labels,
}

/// The shape of the galleries to draw.
#[derive(Debug, Clone, Copy)]
pub struct Galleries {
    /// People in each.
    pub people: usize,
    /// Photos of each person.
    pub photos_each: usize,
    /// How many are drawn.
    pub draws: usize,
    /// The false-alarm rate to aim at.
    pub rate: f64,
}

/// Shares of the probes, averaged over the draws.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Named {
    /// Strangers' photos that got any name.
    pub strangers: f64,
    /// Other photos of the enrolled that got the right one.
    pub own: f64,
}

impl Named {
    /// The mean of each share.
    pub fn mean(all: &[Self]) -> Self {
        let mean = |of: fn(&Self) -> f64| all.iter().map(of).sum::<f64>() / all.len().max(1) as f64;
        Self { strangers: mean(|one| one.strangers), own: mean(|one| one.own) }
    }
}

/// The shares of one person's pairs and of strangers' pairs that got each verdict.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Verdicts {
    /// Called the same.
    pub same: Named,
    /// Called different.
    pub different: Named,
}

/// People to draw galleries and probes from, and the model that those use.
#[derive(Debug)]
pub struct GalleryTrial<'a> {
    portraits: Vec<&'a Portrait>,
    /// The faces of each person who is tried, and of each who only fills the gallery.
    tried: Vec<Vec<usize>>,
    filling: Vec<Vec<usize>>,
    /// With none, each gallery learns `quick` from its own faces.
    trained: Option<(Model, Templates)>,
}

impl<'a> GalleryTrial<'a> {
    /// Galleries of `people` under `model`, or learning by themselves. Each also holds the first
    /// so many of a `crowd`, who are never probes.
    pub fn new(
        people: &'a People,
        crowd: Option<(&'a People, usize)>,
        model: Option<&Model>,
    ) -> Result<Self> {
        let (mut portraits, mut filling) = (Vec::from_iter(&people.portraits), Vec::new());
        if let Some((crowd, count)) = crowd {
            let mut members = crowd.labels.members();
            members.sort_by_key(|faces| std::cmp::Reverse(faces.len()));
            for faces in members.into_iter().take(count) {
                filling.push(Vec::from_iter(portraits.len()..portraits.len() + faces.len()));
                portraits.extend(faces.into_iter().map(|face| &crowd.portraits[face]));
            }
        }
        let trained = |model: &Model| Ok((model.clone(), model.templates(portraits.clone())?));
        let trained: Result<_> = model.map(trained).transpose();
        Ok(Self { trained: trained?, tried: people.labels.members(), filling, portraits })
    }

    /// The mean over seeded draws, unless too few people have enough photos.
    pub fn named(&self, galleries: Galleries) -> Result<Option<Named>> {
        let enough = self.tried.iter().filter(|faces| faces.len() > galleries.photos_each).count();
        if enough < galleries.people || self.tried.len() < galleries.people + 5 {
            return Ok(None);
        }
        let draws = (0..galleries.draws).into_par_iter().map(|seed| self.draw(galleries, seed));
        Ok(Some(Named::mean(&draws.collect::<Result<Vec<_>>>()?)))
    }

    /// The verdicts on all pairs, unless there is no trained model.
    pub fn verdicts(&self, rate: f64) -> Result<Option<Verdicts>> {
        let Some((model, templates)) = &self.trained else { return Ok(None) };
        let owners = self.tried.iter().enumerate();
        let faces =
            Vec::from_iter(owners.flat_map(|(who, all)| all.iter().map(move |&face| (who, face))));
        let count = |first: usize| {
            let earlier = Vec::from_iter(faces[..first].iter().map(|&(_, face)| face));
            let (probes, reference) =
                (templates.select(&earlier), templates.select(&[faces[first].1]));
            let found = model.verify_templates(&probes, &reference, self.route(), rate)?;
            let genuine = faces.iter().map(|&(who, _)| who == faces[first].0);
            Ok(Vec::from_iter(genuine.zip(found.iter().map(|one| one.verdict))))
        };
        let pairs =
            (1..faces.len()).into_par_iter().map(count).collect::<Result<Vec<_>>>()?.concat();
        let share = |genuine: bool, verdict: Verdict| {
            let side = pairs.iter().filter(|pair| pair.0 == genuine);
            side.clone().filter(|pair| pair.1 == verdict).count() as f64
                / side.count().max(1) as f64
        };
        let [same, different] = [Verdict::Same, Verdict::Different]
            .map(|verdict| Named { strangers: share(false, verdict), own: share(true, verdict) });
        Ok(Some(Verdicts { same, different }))
    }

    fn route(&self) -> Route {
        Route::of(self.portraits[0])
    }

    fn draw(&self, galleries: Galleries, seed: usize) -> Result<Named> {
        let Galleries { people, photos_each, rate, .. } = galleries;
        let (mut random, mut order) = (fastrand::Rng::with_seed(seed as u64), self.tried.clone());
        random.shuffle(&mut order);
        let (mut enrolled, mut own, mut strangers) = (Vec::new(), Vec::new(), Vec::new());
        for (person, mut faces) in order.into_iter().enumerate() {
            random.shuffle(&mut faces);
            let mut faces =
                Vec::from_iter(faces.into_iter().map(|face| (person.to_string(), face)));
            if enrolled.len() < people * photos_each && faces.len() > photos_each {
                own.extend(faces.split_off(photos_each));
                enrolled.extend(faces);
            } else {
                strangers.extend(faces);
            }
        }
        for (person, faces) in self.filling.iter().enumerate() {
            let chosen = random.choose_multiple(faces, photos_each);
            enrolled.extend(chosen.into_iter().map(|&face| (format!("crowd {person}"), face)));
        }

        let (names, faces): (Vec<String>, Vec<usize>) = enrolled.into_iter().unzip();
        let portraits =
            |faces: &[usize]| Vec::from_iter(faces.iter().map(|&face| self.portraits[face]));
        let model = match &self.trained {
            Some((model, _)) => model.clone(),
            None => Recipe::builtin("quick")?.train(portraits(&faces), &Labels::new(&names))?,
        };
        let templates = |faces: &[usize]| match &self.trained {
            Some((_, templates)) => Ok(templates.select(faces)),
            None => model.templates(portraits(faces)),
        };
        let params = SearchParams { false_alarm_rate: rate, top: 1 };
        let index =
            Index::of_templates(&model, &names, &templates(&faces)?, &[self.route()], params)?;
        let mut share_named = |probes: Vec<(String, usize)>, most, rightly: bool| -> Result<f64> {
            let (truth, faces): (Vec<String>, Vec<usize>) =
                random.choose_multiple(probes, most).into_iter().unzip();
            let found = index.search(&templates(&faces)?)?;
            let counts = |(found, truth): &(Option<&str>, &String)| {
                found.is_some_and(|name| (name == *truth) == rightly)
            };
            let named = found.iter().map(|face| face.name).zip(&truth).filter(counts).count();
            Ok(named as f64 / faces.len() as f64)
        };
        let strangers = share_named(strangers, MOST_STRANGERS, false)?;
        Ok(Named { strangers, own: share_named(own, MOST_OWN, true)? })
    }
}
