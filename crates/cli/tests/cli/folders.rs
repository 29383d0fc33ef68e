//! Which folders are taken for people.

use crate::sandbox::{Sandbox, picture};

/// Who is enrolled from `arguments`, when each of `folders` holds a photo; or why nobody is.
fn enrolled(folders: &str, arguments: &str) -> Result<String, String> {
    let sandbox = Sandbox::new();
    for (person, folder) in (0..).zip(folders.split(' ')) {
        sandbox.save(&format!("{folder}/IMG_1.pgm"), &picture(person, 0));
    }
    let run = sandbox.run(&format!("enroll g.db {arguments} --aligned"));
    if run.status != Some(0) {
        assert!(!sandbox.path("g.db").exists());
        return Err(run.err);
    }
    Ok(sandbox
        .run("list g.db")
        .out
        .replace(['\t', '\n'], " ")
        .replace(" photos", "")
        .replace(" photo", ""))
}

const YEARS: &str = "all/Ada/2019 all/Ada/2020 all/Bo/2019 all/Bo/2020";

#[test]
fn a_folder_of_people_and_its_subfolders_mean_the_same() {
    for (folders, arguments, people) in [
        ("all/Ada all/Bo", "all/", "Ada 1 Bo 1 "),
        ("all/Ada all/Bo", "all/Ada all/Bo", "Ada 1 Bo 1 "),
        ("all/Ada all/Bo all/Cy", "all/Ada/ all/Bo/", "Ada 1 Bo 1 "),
        ("all/Ada all/Ada/old all/Bo", "all/Ada all/Bo", "Ada 2 Bo 1 "),
        (YEARS, "all", "Ada 2 Bo 2 "),
        (YEARS, "all/Ada --name Ada", "Ada 2 "),
        ("family/Ada friends/Bo", "family friends", "Ada 1 Bo 1 "),
        ("all/2019/Ada all/2020/Ada", "all/2019 all/2020", "Ada 2 "),
    ] {
        assert_eq!(enrolled(folders, arguments).as_deref(), Ok(people), "{arguments}");
    }
}

#[test]
fn years_and_occasions_are_not_taken_for_people() {
    for (folders, arguments, remedy) in [
        (YEARS, "all/Ada all/Bo", "the folder above it"),
        (YEARS, "all/Ada", "the folder above it"),
        (YEARS, "all/Ada/2019 all/Ada/2020", "--name"),
        ("all/Ada/school all/Bo/wedding", "all/Ada all/Bo", "the folder above it"),
        ("all/Ada all/Bo/wedding", "all/Ada all/Bo", "the folder above it"),
        ("Ada/school Bo/school", "Ada Bo", "the folder above it"),
        ("holiday", "holiday", "--name"),
    ] {
        let refusal = enrolled(folders, arguments).unwrap_err();
        assert!(refusal.contains(remedy), "{arguments}: {refusal}");
    }
}
