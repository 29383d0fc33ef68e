//! The real lists and coordinates, over empty image files.

use std::path::PathBuf;

use gaborface_datasets::feret::TrainingSource;
use gaborface_datasets::{Feret, Frgc};

use super::written;
use crate::rehearsal::{FeretLayout, FrgcLayout, Scale, feret, frgc};

fn protocols() -> PathBuf {
    PathBuf::from(std::env::var_os("GABORFACE_DATA").expect("set $GABORFACE_DATA"))
        .join("protocols")
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn feret_has_the_published_counts_and_its_training_list_is_found_by_digest() {
    for (layout, without_eyes) in [(FeretLayout::Nist, 5), (FeretLayout::Csu, 0)] {
        let folder = written(feret::plan(layout, Scale::Full(&protocols())).unwrap().0.hollow());
        let feret = Feret::open(&folder, &Default::default()).unwrap();
        assert!(
            feret.preflight.is_as_published() && feret.preflight.is_complete(),
            "{}",
            feret.preflight
        );
        assert!(matches!(feret.training_source, TrainingSource::Distributed(_)));
        assert!(
            feret
                .preflight
                .counts
                .iter()
                .any(|count| (&*count.name, count.found) == ("training list", 736))
        );
        assert_eq!((feret.gallery.len(), feret.training.len()), (1196, 1662 - without_eyes));
        let probes: Vec<_> = feret
            .probes
            .iter()
            .map(|set| (set.all.len(), set.all.len() - set.unseen.len()))
            .collect();
        assert_eq!(probes, [(1195, 270), (194, 0), (722, 184), (234, 0)]);
    }
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn frgc_has_the_published_counts() {
    let folder =
        written(frgc::plan(FrgcLayout::default(), Scale::Full(&protocols())).unwrap().hollow());
    let frgc = Frgc::open(&folder, &Default::default()).unwrap();
    assert!(frgc.preflight.is_as_published() && frgc.preflight.is_complete(), "{}", frgc.preflight);
    assert_eq!(
        [frgc.targets.len(), frgc.queries.len(), frgc.training.len()],
        [16_028, 8_014, 6_388]
    );
    let roc3 = frgc.roc3.unwrap();
    assert_eq!((roc3.genuine, roc3.impostor), (86_576, 31_927_840));
}
