use std::fs;

use gaborface_datasets::Frgc;
use gaborface_datasets::frgc::{Options, Training, Version};
use gaborface_eval::files::bee;
use gaborface_eval::{MASK_GENUINE, MASK_IMPOSTOR};
use tempfile::TempDir;

use super::{badly_cropped, written};
use crate::rehearsal::frgc::plan;
use crate::rehearsal::{FrgcLayout, Placement, Scale, write_frgc};

fn hollow(layout: FrgcLayout) -> TempDir {
    written(plan(layout, Scale::Invented(4)).unwrap().hollow())
}

fn sizes(frgc: &Frgc) -> [usize; 3] {
    [frgc.targets.len(), frgc.queries.len(), frgc.training.len()]
}

#[test]
fn crops_are_upright_despite_swapped_eyes_and_exif_and_only_the_slipped_one_is_wrong() {
    let folder = TempDir::new().unwrap();
    let options = write_frgc(folder.path(), FrgcLayout::default(), Scale::Invented(4)).unwrap();
    let frgc = Frgc::open(&folder, &options).unwrap();
    assert_eq!(sizes(&frgc), [16, 8, 16]);
    assert_eq!(badly_cropped(&frgc.samples), ["nd1R90008"]);

    let roc3 = frgc.roc3.unwrap();
    let mask = bee::load_mask(frgc.masks[2].as_ref().unwrap()).unwrap();
    let used =
        roc3.rows.iter().flat_map(|&row| roc3.columns.iter().map(move |&column| row * 16 + column));
    let entries: Vec<_> = used.map(|index| mask.as_slice()[index]).collect();
    for (kind, expected) in [(MASK_GENUINE, roc3.genuine), (MASK_IMPOSTOR, roc3.impostor)] {
        let count = |entries: &[u8]| entries.iter().filter(|&&entry| entry == kind).count();
        assert_eq!((count(&entries), count(mask.as_slice())), (expected, expected));
    }
    assert_eq!((roc3.genuine, roc3.impostor), (8, 24));
}

#[test]
fn every_placement_is_found_from_above_and_within() {
    for placement in [Placement::Inside, Placement::Linux, Placement::Sibling, Placement::Doubled] {
        let folder = hollow(FrgcLayout { placement, ..FrgcLayout::default() });
        let first = Frgc::open(&folder, &Options::default()).unwrap();
        let semester = first.samples[0].path.parent().unwrap();
        let lists = first.masks[0]
            .as_ref()
            .unwrap()
            .ancestors()
            .find(|path| path.ends_with("BEE_DIST"))
            .unwrap();
        for start in
            semester.ancestors().take_while(|path| path.starts_with(&folder)).chain([lists])
        {
            let frgc = Frgc::open(start, &Options::default()).unwrap();
            assert_eq!(sizes(&frgc), [16, 8, 16], "{placement:?} from {start:?}");
            assert!(frgc.preflight.is_complete() && frgc.masks.iter().all(Option::is_some));
        }
    }
}

#[test]
fn images_and_lists_can_be_named_apart_and_masks_can_be_missing() {
    let folder =
        hollow(FrgcLayout { placement: Placement::Sibling, masks: false, ..FrgcLayout::default() });
    let elsewhere = TempDir::new().unwrap();
    let (images, lists) = (folder.path().join("stills"), elsewhere.path().join("lists"));
    fs::rename(folder.path().join("FRGC-2.0-dist/nd1"), &images).unwrap();
    fs::rename(folder.path().join("BEE_DIST"), &lists).unwrap();
    let error = Frgc::open(&folder, &Options::default()).unwrap_err().to_string();
    assert!(error.contains("BEE_DIST") && error.contains("Notre Dame"), "{error}");

    let frgc = Frgc::open(
        "nowhere",
        &Options { images: Some(images), lists: Some(lists), ..Options::default() },
    )
    .unwrap();
    assert!(frgc.preflight.is_complete() && frgc.masks == [None, None, None]);
    assert!(frgc.preflight.to_string().contains("ROC III goes by the semesters"));
}

#[test]
fn training_is_a_half_all_or_a_list_without_test_images() {
    let folder = hollow(FrgcLayout::default());
    let open = |training| Frgc::open(&folder, &Options { training, ..Options::default() });
    let half = open(Training::Standard).unwrap();
    let is_large = |index: &&usize| half.samples[**index].eyes.unwrap().distance() > 50.0;
    assert!(half.training.chunks(2).all(|sitting| sitting.iter().filter(is_large).count() == 1));
    assert_eq!(open(Training::All).unwrap().training.len(), 32);

    let list = folder.path().join("list.txt");
    fs::write(&list, "nd1R90004\nnd1/Fall2002/2002-240/09003d5.JPG\n").unwrap();
    assert_eq!(open(Training::List(list.clone())).unwrap().training.len(), 2);
    fs::write(&list, "nd1R90004\nnd1R90001\n").unwrap();
    assert!(open(Training::List(list)).unwrap_err().to_string().contains("line 2: `nd1R90001`"));
}

#[test]
fn a_missing_test_image_stays_and_a_missing_training_image_goes() {
    let folder = hollow(FrgcLayout::default());
    let whole = Frgc::open(&folder, &Options::default()).unwrap();
    let [query, training] =
        [whole.queries[1], whole.training[1]].map(|index| &whole.samples[index]);
    [query, training].iter().for_each(|sample| fs::remove_file(&sample.path).unwrap());
    let frgc = Frgc::open(&folder, &Options::default()).unwrap();
    assert_eq!(sizes(&frgc), [16, 8, 15]);
    assert_eq!(frgc.preflight.missing_files, [&*query.id]);
    assert_eq!(frgc.preflight.skipped_training, [&*training.id]);
}

#[test]
fn version_one_trains_on_people_with_several_images_and_flags_its_counts() {
    let folder = hollow(FrgcLayout { version: Version::One, ..FrgcLayout::default() });
    let frgc =
        Frgc::open(&folder, &Options { version: Version::One, ..Options::default() }).unwrap();
    assert_eq!((sizes(&frgc), &frgc.roc3), ([4, 16, 12], &None));
    let summary = frgc.preflight.to_string();
    assert!(summary.contains("training: 12, but the published protocol has 886"), "{summary}");
    assert!(summary.contains("training people: 3, but the published protocol has 198"));
}
