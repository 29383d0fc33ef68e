use gaborface::{Error, Recipe};

use crate::edited;

#[test]
fn every_builtin_survives_its_text_form() {
    for name in Recipe::BUILTIN {
        let recipe = Recipe::builtin(name).unwrap().with_kernel_choice();
        assert_eq!(recipe.name, name);
        assert_eq!(Recipe::from_toml(&recipe.to_toml().unwrap()).unwrap(), recipe);
    }
}

#[test]
fn an_unknown_name_lists_the_known_ones() {
    assert!(Recipe::builtin("gabor").unwrap_err().to_string().contains("gabor-lbp, curvature"));
}

#[test]
fn every_misspelt_key_is_an_error_that_names_it() {
    for name in Recipe::BUILTIN {
        let text = Recipe::builtin(name).unwrap().to_toml().unwrap();
        for (end, _) in text.match_indices(" = ") {
            let key = text[..end].rsplit(['\n', ' ']).next().unwrap();
            let misspelt = format!("{}x{}", &text[..end], &text[end..]);
            let message = Recipe::from_toml(&misspelt).unwrap_err().to_string();
            assert!(message.contains(key), "{name}, {key}: {message}");
        }
    }
}

#[test]
fn settings_out_of_range_are_refused_before_training() {
    let edits = [
        ("gabor-lbp", "width = 4.0", "width = 0.0"),
        ("gabor-lbp", "[{ gaussian = { width = 4.0 } }]", "[]"),
        ("gabor-lbp", "stride = 8", "stride = 0"),
        ("gabor-lbp", "[128, 128]", "[20000, 5000]"),
        ("gabor-lbp", "pca = \"all\"", "pca = { energy = 2.0 }"),
        ("gabor-lbp", "gamma = 0.2", "gamma = nan"),
        ("curvature", "[0.20, 2.0]", "[0.20, -2.0]"),
        ("curvature", "components = 250", "components = 0"),
    ];
    for (name, old, new) in edits {
        assert!(matches!(edited(name, &[(old, new)]), Err(Error::Recipe(_))), "{new}");
    }
}

#[test]
fn the_manuals_example_is_a_recipe() {
    let manual = std::fs::read_to_string("../../docs/recipes.md").unwrap();
    let example = manual.split("```").find_map(|part| part.strip_prefix("toml")).unwrap();
    assert_eq!(Recipe::from_toml(example).unwrap().name, "lbp-grey-lda");
}
