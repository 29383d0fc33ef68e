//! Table look-ups, which do not vectorise.

/// `values[i]` ← `fetch(keys[i])`, unrolled so that more than one finishes in each cycle.
#[inline(always)]
pub(crate) fn gather<Key: Copy, Value>(
    keys: &[Key],
    values: &mut [Value],
    fetch: impl Fn(Key) -> Value,
) {
    let (key_groups, last_keys) = keys.as_chunks::<8>();
    let (value_groups, last_values) = values[..keys.len()].as_chunks_mut::<8>();
    for (values, keys) in value_groups.iter_mut().zip(key_groups) {
        for index in 0..8 {
            values[index] = fetch(keys[index]);
        }
    }
    for (value, &key) in last_values.iter_mut().zip(last_keys) {
        *value = fetch(key);
    }
}
