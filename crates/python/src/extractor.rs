//! A recipe's kinds of feature, taken from a stack of crops.

use gaborface_tensor::{ImageView, Size};
use pyo3::prelude::*;

use crate::arrays::{self, Array, Output};
use crate::errors::Result;
use crate::stored;
use crate::threads::detached;

#[pyclass(frozen, module = "gaborface._core")]
pub struct Extractor(gaborface::Extractor);

#[pymethods]
impl Extractor {
    #[new]
    fn new(py: Python<'_>, features: &str, height: usize, width: usize) -> Result<Self> {
        let (features, size) = (stored::settings(features)?, Size::new(width, height));
        detached(py, || Ok(Self(gaborface::Extractor::new(&features, None, size)?)))
    }

    fn extract<'py>(&self, py: Python<'py>, crops: Array<f32>) -> Result<Output<'py, f32>> {
        let &[_, height, width] = crops.shape() else {
            return Err(arrays::wrong_shape(crops.shape(), "a stack of grey images"));
        };
        let size = Size::new(width, height);
        let views =
            crops.values().chunks(size.area().max(1)).map(|crop| ImageView::new(crop, size));
        let views = views.collect::<Result<Vec<_>, _>>()?;
        Ok(arrays::matrix(py, detached(py, || Ok(self.0.extract(views)?))?))
    }
}
