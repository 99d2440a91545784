/// A sum whose only rounding is at the end. Each addition's error is kept as a further partial sum.
pub fn sum(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut partials: Vec<f64> = Vec::new();
    for mut value in values {
        for partial in &mut partials {
            let total = value + *partial;
            let absorbed = total - value;
            let error = (value - (total - absorbed)) + (*partial - absorbed);
            (value, *partial) = (total, if total.is_finite() { error } else { 0.0 });
        }
        partials.retain(|&partial| partial != 0.0);
        partials.push(value);
    }
    partials.into_iter().fold(0.0, |total, partial| total + partial)
}
