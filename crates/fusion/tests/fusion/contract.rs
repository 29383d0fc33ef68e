//! What every learned score fuser must do.

use std::fmt::Debug;

use gaborface_fusion::{FusionError, LlrParams, PlsrParams, ScoreFusion, ZScore};
use gaborface_tensor::{Matrix, MatrixView};

use crate::face_like;

/// `fit` takes genuine pairs followed by as many impostors.
fn check_contract<Fuser: ScoreFusion + PartialEq + Debug>(
    fit: impl Fn(MatrixView<'_>) -> Result<Fuser, FusionError>,
) -> Fuser {
    let mut rng = fastrand::Rng::with_seed(1);
    let [genuine, impostor] = face_like().map(|gaussian| gaussian.draw(700, &mut rng));
    let mut scores = Matrix::from_rows(genuine.iter_rows().chain(impostor.iter_rows())).unwrap();
    let fuser = fit(scores.view()).unwrap();
    assert_eq!(fit(scores.view()).as_ref(), Ok(&fuser));
    assert!(fuser.fuse(&[0.3; 3]).unwrap() > fuser.fuse(&[0.0; 3]).unwrap());

    let one_by_one: Result<Vec<_>, _> = scores.iter_rows().map(|pair| fuser.fuse(pair)).collect();
    assert_eq!(fuser.fuse_rows(scores.view()), one_by_one);
    let (columns, mut fused) = (scores.view().transposed(), vec![f32::NAN; scores.rows()]);
    fuser.fuse_into(&columns.iter_rows().collect::<Vec<_>>(), &mut fused).unwrap();
    assert_eq!(Ok(fused), one_by_one);

    for wrong in [fuser.fuse(&[]).map(drop), fuser.fuse_into(&[&[0.0], &[0.0], &[]], &mut [0.0])] {
        assert!(matches!(wrong, Err(FusionError::Mismatch { .. })));
    }
    for rows in [0, 1] {
        assert!(matches!(fit(scores.view().slice_rows(0..rows)), Err(FusionError::TooFew { .. })));
    }
    assert!(fit(scores.view().slice_cols(0..0)).is_err());
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        scores[(5, 1)] = bad;
        assert_eq!(fit(scores.view()), Err(FusionError::NotFinite));
        assert_eq!(fuser.fuse_rows(scores.view()), Err(FusionError::NotFinite));
    }
    fuser
}

/// Saving keeps a fuser, and one that lost an entry of any list does not panic.
macro_rules! reload {
    ($fuser:expr, $kind:ty) => {
        #[cfg_attr(not(feature = "serde"), expect(unused_variables))]
        let fuser = $fuser;
        #[cfg(feature = "serde")]
        {
            let saved = serde_json::to_value(&fuser).unwrap();
            assert_eq!(serde_json::from_value::<$kind>(saved.clone()).unwrap(), fuser);
            for list in ["/terms", "/sum/terms", "/impostor_mean", "/axes", "/axes/0/weights"] {
                let mut damaged = saved.clone();
                let Some(entries) = damaged.pointer_mut(list) else { continue };
                entries.as_array_mut().unwrap().pop();
                let damaged: $kind = serde_json::from_value(damaged).unwrap();
                assert_ne!(damaged.fuse(&[0.1; 3]), fuser.fuse(&[0.1; 3]), "{list}");
            }
        }
    };
}

#[test]
fn z_score() {
    reload!(check_contract(ZScore::fit), ZScore);
}

#[test]
fn llr() {
    let fit = |scores: MatrixView<'_>| {
        let (half, all) = (scores.rows() / 2, scores.rows());
        LlrParams::default().fit(scores.slice_rows(0..half), scores.slice_rows(half..all))
    };
    reload!(check_contract(fit), gaborface_fusion::Llr);
}

#[test]
fn plsr() {
    let fit = |scores: MatrixView<'_>| {
        let targets: Vec<_> = (0..scores.rows()).map(|pair| f32::from(pair < 700)).collect();
        PlsrParams::default().fit(scores, &targets)
    };
    reload!(check_contract(fit), gaborface_fusion::Plsr);
}
