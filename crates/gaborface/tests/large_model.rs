//! A model of over 2 GB. This needs 3 GB of memory and of disk, so it runs only when named:
//! `cargo test --release -p gaborface --test large_model`.

use gaborface::{ImageView, Labels, Model, Recipe};

const FACES: usize = 520;

/// The model keeps every training face, and each takes 4 MiB.
const RECIPE: &str = r#"
name = "large"
crop = { size = [1024, 1024] }
method = { kind = "holistic", features = [{ kind = "grey" }], discriminant = { kind = "dcv" } }
"#;

#[test]
fn a_model_over_2_gb_scores_the_same_after_loading() {
    let recipe = Recipe::from_toml(RECIPE).unwrap();
    let (size, mut random) = (recipe.crop.size, fastrand::Rng::with_seed(1));
    // The faces are overlapping stretches of noise.
    let (area, apart) = (size.area(), size.area() / 10);
    let noise: Vec<f32> = (0..area + FACES * apart).map(|_| random.f32()).collect();
    let face = |index: usize| ImageView::new(&noise[index * apart..][..area], size).unwrap();
    let scores = |model: Model| {
        let templates = model.templates([0, 1, FACES - 1, FACES].map(face)).unwrap();
        model.scores(&templates, &templates).unwrap()
    };

    let labels = Labels::new((0..FACES).map(|index| index / 2));
    let model = recipe.train((0..FACES).map(face), &labels).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.model");
    model.save(&path).unwrap();
    assert!(path.metadata().unwrap().len() > 1 << 31);
    let expected = scores(model);
    assert_eq!(scores(Model::load(&path).unwrap()), expected);
}
