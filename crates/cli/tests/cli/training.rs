use gaborface::Size;

use crate::sandbox::{Sandbox, picture};

#[test]
fn a_trained_model_carries_its_threshold_into_verify_and_a_gallery() {
    let sandbox = Sandbox::with_people(24, 2);
    let run = sandbox.run("train people --aligned --recipe best --output m --json");
    let trained = run.expect(0).object();
    assert_eq!(sandbox.run("info m --json").expect(0).object(), trained);
    let run = sandbox.run("verify people/p0/0.pgm people/p0/1.pgm --aligned --model m --json");
    assert_eq!(
        run.expect(0).says(&["calibrated", "photos like those"]).object()["threshold"],
        trained["threshold"]
    );

    sandbox.run("enroll g.db people/p3 --name Ada --aligned").expect(0);
    sandbox.run("enroll g.db --model m").expect(0).says(&[
        "now uses",
        "`best`",
        "in place of `quick`",
    ]);
    let model = sandbox.read("m");
    sandbox.write("m", &model[..model.len() / 2]);
    sandbox.run("info m").expect(2).says(&["m: this model is damaged"]);
    assert_eq!(sandbox.run("info g.db --json").expect(0).object()["recipe"], "best");
    let found = sandbox.run("identify g.db people/p3/1.pgm --aligned --json").expect(0).object();
    assert_eq!(found["name"], "Ada");
}

#[test]
fn too_few_people_are_pointed_to_the_recipe_that_suits_them() {
    let sandbox = Sandbox::with_people(3, 1);
    sandbox.save("people/p0/1.pgm", &picture(0, 1));
    // Without --aligned, this would fail for want of a detector if it got that far.
    sandbox.run("train people --output m").expect(2).says(&["got 3", "--recipe quick", "enroll"]);
    assert!(!sandbox.path("m").exists());
    sandbox.run("train people --output m --recipe quick --aligned").expect(0);

    let recipe = sandbox.run("info m --recipe").expect(0).out;
    sandbox.write("mine.toml", &recipe);
    sandbox.run("train people --output again --recipe mine.toml --aligned").expect(0);
    assert!(sandbox.read("again") == sandbox.read("m"));
    sandbox.write("mine.toml", recipe.replace("eye_row", "eye_rwo"));
    sandbox.run("train people -o m --recipe mine.toml").expect(2).says(&["mine.toml", "eye_rwo"]);
    sandbox.run("train people -o m --recipe fast").expect(2).says(&["gabor-lbp"]);
}

#[test]
fn every_command_says_so_if_a_model_cannot_name_even_a_copy() {
    // Eight people leave seven dimensions, in which strangers come as close as a copy does.
    let sandbox = Sandbox::with_people(8, 2);
    sandbox.run("train people --recipe eigenfaces --output m --aligned").expect(0);
    for (arguments, status) in [
        ("enroll g.db people --model m", 0),
        ("identify g.db people/p0/0.pgm", 0),
        ("verify people/p0/0.pgm people/p0/1.pgm --model m", 1),
    ] {
        sandbox.run(&format!("{arguments} --aligned")).expect(status).says(&["and its copy"]);
    }
}

#[test]
fn with_no_recipe_crops_train_quick_and_a_baseline_has_a_name() {
    let sandbox = Sandbox::with_people(8, 2);
    let recipe = |more: &str| {
        let run = sandbox.run(&format!("train people --aligned --output m --json{more}"));
        run.expect(0).object()["recipe"].clone()
    };
    assert_eq!([recipe(""), recipe(" --recipe fisherfaces")], ["quick", "fisherfaces"]);
}

#[test]
fn files_that_are_left_out_or_odd_are_named() {
    let sandbox = Sandbox::with_people(3, 2);
    sandbox.write("people/p0/3.pgm", "");
    let odd = picture(0, 5).view().crop(0, 0, Size::new(90, 60)).unwrap().to_image();
    sandbox.save("people/p0/odd.pgm", &odd);
    sandbox.write("people/p1/twin.pgm", sandbox.read("people/p2/1.pgm"));
    let run = sandbox.run("train people --output m --recipe quick --aligned").expect(2);
    run.says(&[
        "3.pgm: the file is empty",
        "odd.pgm: is 90×60",
        "twin.pgm: left out",
        "1.pgm: left out",
    ]);
    assert_eq!(sandbox.run("info m --json").expect(0).object()["training_faces"], 6);
    sandbox.run("enroll g.db people --aligned").expect(2).says(&["3.pgm: ", "odd.pgm: is 90×60"]);
}
