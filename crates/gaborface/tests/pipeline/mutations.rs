//! Every key of every kind of recipe, misspelt or given an absurd value.

use gaborface::{Error, Recipe, Size};
use rayon::prelude::*;
use toml::{Table, Value};

use crate::{faces, scores};

/// With the built-in recipes, these use every key that there is.
const OTHER_METHODS: [&str; 3] = [
    r#"features = [{ kind = "dct", region = [16, 16] }, { kind = "grey" }]
       pca = { energy = 0.9 }
       discriminant = { kind = "lda", components = 4 }"#,
    r#"features = [{ kind = "gabor-blocks", blocks = { block = 16, density = { step = 4 } } }]
       pca = { count = 6 }
       discriminant = { kind = "kpca", kernel = { polynomial = { degree = 2 } } }"#,
    r#"features = [{ kind = "lbp", operator = "square", mapping = "raw" }]
       fusion = "decision"
       discriminant = { kind = "dcv" }"#,
];

/// Recipes on tiny crops, with every default spelt out.
fn specimens() -> Vec<Value> {
    let other = |method| {
        let text = format!("name = 'other'\ncrop = {{}}\n[method]\nkind = 'holistic'\n{method}");
        Recipe::from_toml(&text).unwrap()
    };
    let builtin = Recipe::BUILTIN.map(|name| Recipe::builtin(name).unwrap());
    let shrink = |mut recipe: Recipe| {
        (recipe.crop.size, recipe.crop.eye_distance, recipe.crop.eye_row) =
            (Size::new(32, 32), 14.0, 12.0);
        match &mut recipe.method {
            gaborface::Method::Curvature(method) => {
                (method.wavelets, method.fallback) = (vec![(0.1, 0.5)], vec![(0.0, 0.5)]);
            }
            gaborface::Method::Stacked(method) => method.fill_up_to = 12,
            _ => {}
        }
        Value::Table(recipe.to_toml().unwrap().parse().unwrap())
    };
    builtin.into_iter().chain(OTHER_METHODS.map(other)).map(shrink).collect()
}

/// A recipe's text with one change, and the keys that lead to that.
type Mutant = (Vec<String>, String);

/// Lets `mutate` offer replacements for each value of each specimen, at any depth.
fn mutants(mutate: impl Fn(&Value) -> Vec<Value>) -> Vec<Mutant> {
    fn within(value: &Value, mutate: &dyn Fn(&Value) -> Vec<Value>) -> Vec<(Vec<String>, Value)> {
        let mut found: Vec<_> = mutate(value).into_iter().map(|new| (Vec::new(), new)).collect();
        for (key, part) in value.as_table().into_iter().flatten() {
            for (keys, new) in within(part, mutate) {
                let mut whole = value.clone();
                whole[key] = new;
                found.push(([vec![key.clone()], keys].concat(), whole));
            }
        }
        for (place, part) in value.as_array().into_iter().flatten().enumerate() {
            for (keys, new) in within(part, mutate) {
                let mut whole = value.clone();
                whole[place] = new;
                found.push((keys, whole));
            }
        }
        found
    }
    let all = specimens().into_iter().flat_map(|recipe| within(&recipe, &mutate));
    all.map(|(keys, recipe)| (keys, toml::to_string(&recipe).unwrap())).collect()
}

fn refusal(text: &str) -> String {
    match Recipe::from_toml(text) {
        Err(Error::Recipe(message)) => message,
        other => panic!("{other:?} from\n{text}"),
    }
}

#[test]
fn every_misspelt_key_is_an_error_that_names_it() {
    let misspell = |value: &Value| {
        let rename = |table: &Table, old: &String| {
            let mut table = table.clone();
            let value = table.remove(old).unwrap();
            table.insert(format!("{old}_typo"), value);
            Value::Table(table)
        };
        let tables = value.as_table().into_iter();
        tables.flat_map(|table| table.keys().map(|key| rename(table, key))).collect()
    };
    let mutants = mutants(misspell);
    assert!(mutants.len() > 200);
    for (_, text) in mutants {
        let message = refusal(&text);
        assert!(message.contains("_typo`") || message.contains("field `kind`"), "{message}");
    }
}

#[test]
fn no_table_takes_a_further_key() {
    let extend = |value: &Value| {
        let mut table = value.as_table().cloned();
        table.iter_mut().for_each(|table| _ = table.insert("unheard_of".into(), 1.into()));
        Vec::from_iter(table.map(Value::Table))
    };
    let mutants = mutants(extend);
    assert!(mutants.len() > 50);
    mutants.iter().for_each(|(_, text)| _ = refusal(text));
}

#[test]
fn an_absurd_value_is_refused_by_its_key_or_does_no_harm() {
    let absurd = |value: &Value| match value {
        Value::Integer(_) => [0, -1, 1 << 20, 1 << 32, i64::MAX].map(Value::from).into(),
        Value::Float(_) => {
            [0.0, -1.0, 1e-30, 1e30, 1e300, f64::INFINITY, f64::NAN].map(Value::from).into()
        }
        Value::Array(_) => vec![Value::Array(Vec::new())],
        _ => Vec::new(),
    };
    let mutants = mutants(absurd);
    assert!(mutants.len() > 500);
    let is_wrong = |(keys, text): &&Mutant| {
        let Ok(recipe) = Recipe::from_toml(text) else {
            let message = refusal(text);
            // A message may speak of one feature set or kernel, and of the PCA's components.
            let word = |key: &String| key.trim_end_matches('s').replace("pca", "component");
            return !keys.iter().any(|key| key != "method" && message.contains(&word(key)));
        };
        let (training, labels) = faces(&recipe, 0..3, 0..2);
        let scores =
            recipe.train(&training, &labels).map(|model| scores(&model, &training, &training));
        text.contains(" nan") || scores.is_ok_and(|scores| !scores.view().is_finite())
    };
    let describe = |(keys, text): &Mutant| format!("{keys:?}: {:?}", Recipe::from_toml(text).err());
    let wrong: Vec<String> = mutants.par_iter().filter(is_wrong).map(describe).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
