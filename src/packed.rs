//! Whole numbers as text, in which the readers of files hand their results to the scenario parser.

/// Reads numbers that each end with a space.
pub struct Words<'a>(std::slice::Iter<'a, u8>);

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.as_bytes().iter())
    }

    #[inline(never)]
    pub fn number(&mut self) -> usize {
        let digits = self.0.by_ref().take_while(|byte| byte.is_ascii_digit());
        digits.fold(0, |number, digit| number * 10 + usize::from(digit - b'0'))
    }

    pub fn float(&mut self) -> f64 {
        f64::from_bits((self.number() as u64) << 32 | self.number() as u64)
    }

    pub fn optional(&mut self) -> Option<usize> {
        self.number().checked_sub(1)
    }

    pub fn list<T>(&mut self, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        for _ in 0..self.number() {
            items.push(item(self));
        }
        items
    }
}

/// Writes what [`Words`] reads.
#[derive(Default)]
pub struct Packer(pub String);

impl Packer {
    pub fn numbers(&mut self, numbers: &[usize]) {
        for number in numbers {
            self.0 += &number.to_string();
            self.0.push(' ');
        }
    }

    pub fn float(&mut self, float: f64) {
        self.numbers(&[(float.to_bits() >> 32) as usize, float.to_bits() as u32 as usize]);
    }

    pub fn optional(&mut self, number: Option<usize>) {
        self.numbers(&[number.map_or(0, |number| number + 1)]);
    }

    pub fn list<T>(&mut self, items: &[T], item: impl Fn(&mut Self, &T)) {
        self.numbers(&[items.len()]);
        items.iter().for_each(|each| item(self, each));
    }
}
