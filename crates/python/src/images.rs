//! One grey image or a stack of them, and running a filter on each.

use gaborface_tensor::{ImageView, Size};
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;
use rayon::prelude::*;

use crate::arrays::{Array, Output, real_array, wrong_shape};
use crate::errors::Result;
use crate::threads::detached;

/// An array of the shape (…, height, width). Any other type of pixel is converted to `f64`.
pub enum Images<'py> {
    U8(Array<'py, u8>),
    U16(Array<'py, u16>),
    F32(Array<'py, f32>),
    F64(Array<'py, f64>),
}

/// Evaluates `$body` with `$array` bound to the [`Array`] within `$images`, whatever its type.
macro_rules! with_pixels {
    ($images:expr, $array:ident => $body:expr) => {
        match &$images {
            Images::U8($array) => $body,
            Images::U16($array) => $body,
            Images::F32($array) => $body,
            Images::F64($array) => $body,
        }
    };
}
pub(crate) use with_pixels;

impl<'py> FromPyObject<'_, 'py> for Images<'py> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let array = real_array(&given)?;
        if matches!(array.shape(), [] | [_] | [_, _, 3 | 4]) {
            let wanted = "a grey image (height, width) or a stack (..., height, width), not colour";
            return Err(wrong_shape(array.shape(), wanted).into());
        }
        let dtype = array.dtype();
        Ok(match (dtype.kind(), dtype.itemsize()) {
            (b'u' | b'b', 1) => Self::U8(array.extract()?),
            (b'u', 2) => Self::U16(array.extract()?),
            (b'f', ..=4) => Self::F32(array.extract()?),
            _ => Self::F64(array.extract()?),
        })
    }
}

/// NumPy gives the height first.
pub fn size_from([height, width]: [usize; 2]) -> Size {
    Size::new(width, height)
}

impl Images<'_> {
    pub fn size(&self) -> Size {
        with_pixels!(self, array => array.split().1)
    }
}

impl<'py, T: Element + Copy + Sync> Array<'py, T> {
    /// The shape of the stack, and the size of its images.
    pub fn split(&self) -> (&[usize], Size) {
        let (stack, &[height, width]) = self.shape().split_last_chunk().expect("these are images");
        (stack, Size::new(width, height))
    }

    /// Has `filter` fill an output of the shape `each` for every image, which it is given with its
    /// number. A stack takes all cores, and one image the calling thread.
    pub fn filter<O: Element + Send, Scratch>(
        &self,
        py: Python<'py>,
        each: &[usize],
        scratch: impl Fn() -> Scratch + Send + Sync,
        filter: impl Fn(usize, ImageView<'_, T>, &mut Scratch, &mut [O]) -> Result<()> + Sync,
    ) -> Result<Output<'py, O>> {
        let ((stack, size), pixels) = (self.split(), self.values());
        let output = empty::<O>(py, &[stack, each].concat())?;
        let mut writer = output.try_readwrite().map_err(PyErr::from)?;
        let values = writer.as_slice_mut().expect("a new array is contiguous");
        let run = |number: usize, scratch: &mut Scratch, output: &mut [O]| {
            let image = ImageView::new(&pixels[number * size.area()..][..size.area()], size)?;
            filter(number, image, scratch, output)
        };
        detached(py, || {
            if stack.is_empty() {
                return run(0, &mut scratch(), values);
            }
            let outputs = values.par_chunks_mut(each.iter().product::<usize>().max(1));
            outputs.enumerate().try_for_each_init(scratch, |scratch, (number, output)| {
                run(number, scratch, output).map_err(|why| why.of(format_args!("image {number}")))
            })
        })?;
        Ok(output)
    }
}

/// NumPy asks for huge pages, and raises `MemoryError` where Rust would abort.
fn empty<'py, T: Element>(py: Python<'py>, shape: &[usize]) -> PyResult<Output<'py, T>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let arguments = (PyTuple::new(py, shape)?, T::get_dtype(py));
    Ok(EMPTY.import(py, "numpy", "empty")?.call1(arguments)?.cast_into::<PyArrayDyn<T>>()?)
}
