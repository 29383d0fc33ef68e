use gaborface::Recipe;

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
    assert!(Recipe::builtin("gabour").unwrap_err().to_string().contains("gabor-lbp, curvature"));
}

#[test]
fn capitals_in_words_and_no_break_spaces_change_nothing() {
    let edits = [("\"holistic", "\"Holistic"), ("\"lbp", "\"LBP"), (" = ", "\u{a0}= ")];
    assert_eq!(edited("gabor-lbp", &edits).unwrap(), Recipe::builtin("gabor-lbp").unwrap());
}

#[test]
fn a_size_has_two_sides() {
    for edit in [("[128, 128]", "[128, 128, 3]"), ("[128, 128]", "[128]"), ("[8, 8]", "[8, 8, 8]")]
    {
        assert!(edited("gabor-lbp", &[edit]).is_err(), "{edit:?}");
    }
}

#[test]
fn a_fault_within_the_method_is_shown_on_its_own_line() {
    for wrong in ["cell = -8", "cell = \"8\"", "cell = 8.5", "cel = 8"] {
        let message = edited("best", &[("cell = 8", wrong)]).unwrap_err().to_string();
        assert!(message.contains("line 15") && message.contains(wrong), "{message}");
    }
}

#[test]
fn settings_that_are_too_much_only_together_are_refused() {
    let large = ("[128, 128]", "[1024, 1024]");
    let many_filters = ("stride = 8", "stride = 8, wavelet = { orientations = 128 }");
    for (name, edits, cause) in [
        ("gabor-lbp", [large, ("stride = 8", "stride = 1")], "values a face"),
        ("gabor-lbp", [large, ("cell = [8, 8]", "cell = [1, 1]")], "values a face"),
        ("gabor-lbp", [large, many_filters], "responses"),
        ("curvature", [("[128, 160]", "[512, 512]"), ("cell = 8", "cell = 1")], "values a face"),
        ("best", [("[96, 128]", "[1024, 1024]"), ("cell = 8", "cell = 2")], "values a face"),
        ("quick", [("[96, 120]", "[320, 320]"), ("cell = 8", "cell = 2")], "a template"),
    ] {
        let message = edited(name, &edits).unwrap_err().to_string();
        assert!(message.contains(cause), "{name}: {message}");
    }
}

#[test]
fn a_name_is_one_short_line() {
    for name in ["", " ", "two\\nlines", "\\u001b[2J", &"long".repeat(26)] {
        let outcome = edited("best", &[("name = \"best\"", &format!("name = \"{name}\""))]);
        assert!(outcome.unwrap_err().to_string().contains("`name`"), "{name}");
    }
}
