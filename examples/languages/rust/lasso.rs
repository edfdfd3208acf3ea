//! `rustc --edition 2021 lasso.rs`
//!
//! LASSO by cross-validation from Rust, with extern declarations and no crates.

mod regfit;

use regfit::{Context, Model, LASSO};

const ROWS: usize = 200;
const COLUMNS: usize = 6;

fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
    (*state >> 11) as f64 / (1u64 << 52) as f64 - 1.0
}

/// At a LASSO's optimum no column's gradient exceeds lambda, and those in the model reach it.
fn assert_optimal(model: &Model, x: &[[f64; COLUMNS]], y: &[f64]) {
    let beta = model.coefficients();
    let residual = |i: usize| {
        y[i] - model.intercept() - x[i].iter().zip(beta).map(|(v, b)| v * b).sum::<f64>()
    };
    for (j, coefficient) in beta.iter().enumerate() {
        let gradient: f64 = (0..y.len()).map(|i| 2.0 * x[i][j] * residual(i)).sum();
        let pull = gradient / model.lambda();
        assert!(pull.abs() < 1.0 + 1e-7);
        assert!(*coefficient == 0.0 || (pull - coefficient.signum()).abs() < 1e-7);
    }
}

fn main() -> Result<(), String> {
    let mut random = 1;
    let mut x = vec![[0.0; COLUMNS]; ROWS];
    x.fill_with(|| [(); COLUMNS].map(|()| uniform(&mut random)));
    let y: Vec<f64> = x
        .iter()
        .map(|row| 1.0 + 3.0 * row[0] - 2.0 * row[3] + uniform(&mut random))
        .collect();

    let mut ctx = Context::new()?;
    let data = ctx.dataset(&x, &y)?;
    let model = ctx.fit_cv(LASSO, &data, 10, 1)?;
    println!("lambda {:.4}", model.lambda());
    println!("coefficients {:.4?}", model.coefficients());
    assert!((model.coefficients()[0] - 3.0).abs() < 0.3);
    assert_optimal(&model, &x, &y);

    let refusal = ctx.fit_cv(LASSO, &data, ROWS + 1, 1).err();
    println!("with more folds than rows: {:?}", refusal);
    assert!(refusal.unwrap_or_default().contains("folds"));
    Ok(())
}
