//! `gaborface._core`: the libraries' types and errors as Python's, with the GIL released for all
//! work. The package in `python/gaborface` gives them their public form.

// A test program could not be linked, since only the interpreter supplies Python's symbols.
#![cfg(all(feature = "extension", not(test)))]

mod album;
mod arrays;
mod benchmark;
mod command;
mod curves;
mod dct;
mod errors;
mod estimators;
mod extractor;
mod faces;
mod gabor;
mod gallery;
mod images;
mod lbp;
mod models;
mod photos;
mod preprocess;
mod stored;
mod threads;

#[pyo3::pymodule(name = "_core")]
mod native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::album::Album;
    #[pymodule_export]
    use crate::benchmark::Benchmark;
    #[pymodule_export]
    use crate::command::run_command;
    #[pymodule_export]
    use crate::curves::{Roc, cmc, roc_of_labels, roc_of_lists, roc_of_matrix};
    #[pymodule_export]
    use crate::dct::local_dct;
    #[pymodule_export]
    use crate::estimators::{Fitted, fit, sffs};
    #[pymodule_export]
    use crate::extractor::Extractor;
    #[pymodule_export]
    use crate::faces::Face;
    #[pymodule_export]
    use crate::gabor::{GaborKernel, gabor_bank, gabor_filter};
    #[pymodule_export]
    use crate::gallery::{Gallery, Index};
    #[pymodule_export]
    use crate::lbp::{local_binary_pattern, local_ternary_pattern};
    #[pymodule_export]
    use crate::models::{Model, Recipe, Training};
    #[pymodule_export]
    use crate::photos::{Finder, Refused, gather, legible, lookalike_names, read_image};
    #[pymodule_export]
    use crate::preprocess::{align, normalise_lighting, resize};
    #[pymodule_export]
    use crate::threads::note_fork;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const DEFAULT_CLUSTER_FAR: f64 = gaborface::Album::USUAL_RATE;
    #[pymodule_export]
    const WEIGHTS_VARIABLE: &str = gaborface_photos::WEIGHTS_VARIABLE;

    #[pymodule_init]
    fn add_defaults(module: &Bound<'_, PyModule>) -> PyResult<()> {
        let search = gaborface::SearchParams::default();
        module.add("DEFAULT_FAR", search.false_alarm_rate)?;
        module.add("DEFAULT_TOP", search.top)
    }
}
