//! Arithmetic in named numbers, such as `a * log(nodes)`.

use bp_core::rounded;
use exmex::{BinOp, Express, FlatEx, MakeOperators, MatchLiteral, Operator};

type Function = fn(f64) -> f64;

/// The functions of one number. `log` is natural.
pub const FUNCTIONS: [(&str, Function); 3] =
    [("log", libm::log), ("exp", libm::exp), ("sqrt", libm::sqrt)];

/// The parser recurses on parentheses, so this bounds its stack.
const MAX_LENGTH: usize = 500;

#[derive(Clone, Debug)]
struct Operators;

impl MakeOperators<f64> for Operators {
    fn make<'a>() -> Vec<Operator<'a, f64>> {
        let binary =
            |prio, apply: fn(f64, f64) -> f64| BinOp { apply, prio, is_commutative: false };
        let mut operators = vec![
            Operator::make_bin("+", binary(0, |x, y| x + y)),
            Operator::make_bin_unary("-", binary(0, |x, y| x - y), |x| -x),
            Operator::make_bin("*", binary(1, |x, y| x * y)),
            Operator::make_bin("/", binary(1, |x, y| x / y)),
            Operator::make_bin("^", binary(2, libm::pow)),
        ];
        operators.extend(FUNCTIONS.map(|(name, function)| Operator::make_unary(name, function)));
        operators
    }
}

exmex::literal_matcher_from_pattern!(Literal, r"^([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?");

pub struct Expression(FlatEx<f64, Operators, Literal>);

impl Expression {
    /// Fails with what to do about it. Letter case does not matter, as in a spec's keys.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase().replace("**", "^").replace('−', "-");
        if text.len() > MAX_LENGTH {
            return Err(format!("Keep it to {MAX_LENGTH} characters, with parts as variables"));
        }
        let usage =
            "Write numbers and names with + - * / ^ between them, and log(…), exp(…) or sqrt(…)";
        let tokens = standard_form(&text).ok_or(usage)?;
        if has_chained_powers(&tokens) {
            return Err("A power of a power is ambiguous. Add parentheses".into());
        }
        FlatEx::parse(&tokens.concat()).map(Self).map_err(|_| usage.into())
    }

    pub fn names(&self) -> &[String] {
        self.0.var_names()
    }

    /// Its value, given that of each of its names. It may be infinite or NaN.
    pub fn value(&self, of_name: impl Fn(&str) -> f64) -> f64 {
        let values = Vec::from_iter(self.names().iter().map(|name| of_name(name)));
        without_rounding_error(self.0.eval(&values).expect("each name has a value"))
    }
}

/// 1 − 0.7 is 0.3 as a user would type it, and 0.1 + 0.2 − 0.3 is 0.
pub fn without_rounding_error(x: f64) -> f64 {
    match rounded(x, 8) {
        _ if x.abs() < 1e-13 => 0.0,
        short if (short - x).abs() <= 1e-11 * x.abs() => short,
        _ => x,
    }
}

/// The tokens of `text`, if operands and operators alternate. exmex alone would take `* 2 3` for 6, and
/// −x² for (−x)², so a sign becomes a factor.
fn standard_form(text: &str) -> Option<Vec<&str>> {
    let is_function = |word: &str| FUNCTIONS.iter().any(|(name, _)| *name == word);
    let (mut tokens, mut rest) = (Vec::new(), text.trim());
    let (mut last, mut wants_operand) = ("(", true);
    while let Some(first) = rest.chars().next() {
        let word = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        let operand = Literal::is_literal(rest).or(Some(word).filter(|word| !word.is_empty()));
        let token = operand.unwrap_or(&rest[..first.len_utf8()]);
        match (wants_operand, token) {
            (true, "(") | (false, ")" | "+" | "-" | "*" | "/" | "^") => tokens.push(token),
            _ if !wants_operand || is_function(last) => return None,
            (_, "-") if tokens.last() == Some(&"/") => tokens.extend(["(0-1)", "/"]),
            (_, "-") if last != "^" && !tokens.ends_with(&["^", "-"]) => {
                tokens.extend(["(0-1)", "*"])
            }
            (_, "-") if last == "^" => tokens.push(token),
            _ => tokens.push(operand?),
        }
        wants_operand = token != ")" && operand.is_none_or(is_function);
        (last, rest) = (token, rest[token.len()..].trim_start());
    }
    Some(tokens)
}

/// Whether it has `a^b^c`, which languages read in different ways.
fn has_chained_powers(tokens: &[&str]) -> bool {
    let mut is_in_exponent = vec![false];
    for pair in [&["("], tokens].concat().windows(2) {
        let depth = is_in_exponent.len() - 1;
        match (pair[0], pair[1]) {
            (_, "^") if is_in_exponent[depth] => return true,
            (_, "^") => is_in_exponent[depth] = true,
            (_, "(") => is_in_exponent.push(false),
            (_, ")") => is_in_exponent.truncate(depth.max(1)),
            ("^", _) => {}
            (_, "+" | "-" | "*" | "/") => is_in_exponent[depth] = false,
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Result<f64, String> {
        Ok(Expression::parse(text)?.value(|name| if name == "x" { 3.0 } else { 2.0 }))
    }

    #[test]
    fn expressions_are_read_as_mathematicians_write_them() {
        let cases = [
            ("-x^2", -9.0),
            ("(-x)^2", 9.0),
            ("1 - x^2", -8.0),
            ("2^-y * 8", 2.0),
            ("18 / -x^2 * 2", -4.0),
            ("12 / x * y", 8.0),
            ("12 / x / y", 2.0),
            ("x - 2 - 1 + y", 2.0),
            ("x - -y", 5.0),
            ("sqrt(x + 1)^3", 8.0),
            ("log(exp(x))^2", 9.0),
            ("y^sqrt(4) * x^2", 36.0),
            ("y^(x^2)", 512.0),
            ("X**2 − 1E-1 * 1e+1", 8.0),
            ("exponent * log_n * μ", 8.0),
            ("1 - 0.7", 0.3),
            ("0.1 + 0.2 - 0.3", 0.0),
        ];
        for (text, expected) in cases {
            assert_eq!(value(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn what_is_not_plain_arithmetic_is_refused() {
        let long = "(".repeat(5000);
        let cases = [
            "", "2x", "x y", "* 2 3", "x +", "(x", "x)", "()", "log x", "log", "ln(x)", "x^y^2",
            "x^-y^2", "2^--x", "0,5", "{x}", "1.2.3", "x²", &long,
        ];
        for text in cases {
            assert!(value(text).is_err(), "{text}");
        }
    }
}
