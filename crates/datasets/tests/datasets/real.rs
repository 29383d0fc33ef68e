use std::path::PathBuf;

use gaborface_datasets::feret::parse_coordinates;
use gaborface_datasets::frgc::parse_signature_set;
use gaborface_datasets::{LfwFolds, LfwOpen, Orl, YaleB};

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GABORFACE_DATA").expect("set $GABORFACE_DATA")).join(name)
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn the_open_databases_are_as_published() {
    let folds = LfwFolds::open(data("lfw"), None).unwrap();
    assert!(
        folds.folds.iter().all(|fold| fold.pairs.iter().filter(|pair| pair.same).count() == 300)
    );
    let open = LfwOpen::open(data("lfw"), None).unwrap();
    assert_eq!(open.gallery.len(), 1_711);
    let (orl, yale) = (Orl::open(data("orl")).unwrap(), YaleB::open(data("yaleb")).unwrap());
    for preflight in [orl.preflight, yale.preflight, open.preflight, folds.preflight] {
        assert_eq!(preflight.warnings(), [""; 0]);
    }
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn frgcs_own_signature_sets_parse() {
    for (role, expected) in [("target", 16_028), ("query", 8_014)] {
        let path = data(&format!("protocols/openbr/FRGC-4_{role}.xml"));
        let set = parse_signature_set(&path, &gaborface_io::read_text(&path).unwrap()).unwrap();
        assert_eq!(set.len(), expected);
    }
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn csus_own_coordinates_parse() {
    let path = data("protocols/csu-faceideval-5.0/coords.3368");
    let eyes = parse_coordinates(&path, &gaborface_io::read_text(&path).unwrap()).unwrap();
    assert_eq!(eyes.len(), 3_368);
}
