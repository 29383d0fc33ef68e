use std::collections::HashMap;
use std::hash::Hash;

/// The class of each sample, numbered from 0 in order of first appearance.
///
/// ```
/// use gaborface_tensor::Labels;
///
/// let labels = Labels::new(["bo", "ada", "bo"]);
/// assert_eq!(labels.ids(), [0, 1, 0]);
/// assert_eq!(labels.members(), [vec![0, 2], vec![1]]);
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Labels {
    ids: Vec<usize>,
    classes: usize,
}

impl Labels {
    /// Numbers `names`, one for each sample. Equal names make one class.
    pub fn new<Name: Hash + Eq>(names: impl IntoIterator<Item = Name>) -> Self {
        let mut numbers = HashMap::new();
        let number = |name| {
            let next = numbers.len();
            *numbers.entry(name).or_insert(next)
        };
        let ids = names.into_iter().map(number).collect();
        Self { ids, classes: numbers.len() }
    }

    /// The number of samples.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there are no samples.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.classes
    }

    /// Each sample's class, below [`classes`](Self::classes).
    pub fn ids(&self) -> &[usize] {
        &self.ids
    }

    /// The samples of each class, in ascending order.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.classes];
        self.ids.iter().enumerate().for_each(|(sample, &class)| members[class].push(sample));
        members
    }

    /// The labels of the given samples, numbered afresh. Panics if one does not exist.
    pub fn select(&self, samples: &[usize]) -> Self {
        Self::new(samples.iter().map(|&sample| self.ids[sample]))
    }
}
