//! NumPy's arrays as slices, matrices and images, and back.

use gaborface_tensor::{Matrix, MatrixView};
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use crate::errors::{Failure, Result};

pub type Output<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// Any array of real numbers, as `T` in C order. It is copied only if it is not so already.
pub struct Array<'py, T: Element>(PyReadonlyArrayDyn<'py, T>);

/// `numpy.asarray(given)`, which must hold real numbers.
pub fn real_array<'py>(given: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyUntypedArray>> {
    let py = given.py();
    let array = match given.cast::<PyUntypedArray>() {
        Ok(array) => array.clone(),
        Err(_) => {
            py.import("numpy")?.call_method1(intern!(py, "asarray"), (given,))?.cast_into()?
        }
    };
    if !b"biuf".contains(&array.dtype().kind()) {
        let (kind, dtype) = (given.get_type().name()?, array.dtype());
        let message = format!("give an array of real numbers, not a {kind} of dtype {dtype}");
        return Err(PyTypeError::new_err(message));
    }
    Ok(array)
}

impl<'py, T: Element> FromPyObject<'_, 'py> for Array<'py, T> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let py = given.py();
        let array = match given.cast::<PyArrayDyn<T>>() {
            Ok(array) if array.is_c_contiguous() && array.is_aligned() => array.to_owned(),
            _ => {
                let in_c_order = [(intern!(py, "order"), intern!(py, "C"))].into_py_dict(py)?;
                let (array, dtype) = (real_array(&given)?, T::get_dtype(py));
                array
                    .call_method(intern!(py, "astype"), (dtype,), Some(&in_c_order))?
                    .cast_into()?
            }
        };
        Ok(Self(array.try_readonly()?))
    }
}

impl<T: Element + Copy> Array<'_, T> {
    pub fn shape(&self) -> &[usize] {
        self.0.shape()
    }

    pub fn values(&self) -> &[T] {
        self.0.as_slice().expect("it is contiguous and aligned")
    }

    pub fn matrix(&self) -> Result<MatrixView<'_, T>> {
        let &[rows, cols] = self.shape() else {
            return Err(wrong_shape(self.shape(), "a matrix of two dimensions"));
        };
        Ok(MatrixView::new(self.values(), rows, cols)?)
    }
}

pub fn wrong_shape(shape: &[usize], wanted: &str) -> Failure {
    Failure::input(format!("the array's shape is {shape:?}; give {wanted}"))
}

/// Hands `values` to NumPy without a copy.
pub fn shaped<'py, T: Element>(py: Python<'py>, values: Vec<T>, shape: &[usize]) -> Output<'py, T> {
    let array = numpy::ndarray::ArrayD::from_shape_vec(shape, values);
    array.expect("the values fill the shape").into_pyarray(py)
}

pub fn vector<T: Element>(py: Python<'_>, values: Vec<T>) -> Output<'_, T> {
    let length = values.len();
    shaped(py, values, &[length])
}

pub fn matrix<T: Element + Copy>(py: Python<'_>, matrix: Matrix<T>) -> Output<'_, T> {
    let shape = [matrix.rows(), matrix.cols()];
    shaped(py, matrix.into_vec(), &shape)
}
