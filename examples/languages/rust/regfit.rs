//! A safe layer over the part of regfit.h that `lasso.rs` uses.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::os::raw::{c_char, c_int};
use std::{ptr, slice};

mod ffi {
    use std::os::raw::{c_char, c_int};

    macro_rules! opaque {
        ($($name:ident),*) => { $(#[repr(C)] pub struct $name([u8; 0]);)* };
    }
    opaque!(Context, Dataset, Spec, Plan, Model, Curve);

    // Enums cross as plain integers: a later release may return a value that a Rust enum lacks.
    pub type Status = c_int;
    pub const OK: Status = 0;

    #[link(name = "regfit")]
    extern "C" {
        pub fn regfit_status_message(status: Status) -> *const c_char;
        pub fn regfit_context_new(context: *mut *mut Context) -> Status;
        pub fn regfit_context_message(ctx: *const Context) -> *const c_char;
        pub fn regfit_dataset_new(
            ctx: *mut Context,
            rows: usize,
            columns: usize,
            x: *const f64,
            row_stride: isize,
            column_stride: isize,
            y: *const f64,
            dataset: *mut *mut Dataset,
        ) -> Status;
        pub fn regfit_spec_new(ctx: *mut Context, method: c_int, spec: *mut *mut Spec) -> Status;
        pub fn regfit_plan_new_kfold(
            ctx: *mut Context,
            folds: usize,
            seed: u64,
            plan: *mut *mut Plan,
        ) -> Status;
        pub fn regfit_fit_cv(
            ctx: *mut Context,
            spec: *const Spec,
            dataset: *const Dataset,
            plan: *const Plan,
            model: *mut *mut Model,
            curve: *mut *mut Curve,
        ) -> Status;
        pub fn regfit_model_lambda(model: *const Model) -> f64;
        pub fn regfit_model_intercept(model: *const Model) -> f64;
        pub fn regfit_model_feature_count(model: *const Model) -> usize;
        pub fn regfit_model_coefficients(model: *const Model) -> *const f64;

        pub fn regfit_context_free(ctx: *mut Context);
        pub fn regfit_dataset_free(dataset: *mut Dataset);
        pub fn regfit_spec_free(spec: *mut Spec);
        pub fn regfit_plan_free(plan: *mut Plan);
        pub fn regfit_model_free(model: *mut Model);
    }
}

/// A handle that is freed when dropped. It starts null, which every `_free` function accepts.
struct Handle<T> {
    raw: *mut T,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Handle<T> {
    fn null(free: unsafe extern "C" fn(*mut T)) -> Self {
        let raw = ptr::null_mut();
        Self { raw, free }
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        unsafe { (self.free)(self.raw) }
    }
}

/// Copies a message, which the next failure would rewrite.
unsafe fn text(message: *const c_char) -> String {
    CStr::from_ptr(message).to_string_lossy().into_owned()
}

pub const LASSO: c_int = 2;

/// Every call modifies the context, so each takes `&mut self`.
pub struct Context(Handle<ffi::Context>);

/// The library borrows x and y. The lifetime has the compiler keep them alive and unchanged.
pub struct Dataset<'a>(Handle<ffi::Dataset>, PhantomData<&'a [f64]>);

/// A model owes nothing to the context or the data that made it.
pub struct Model(Handle<ffi::Model>);

impl Context {
    pub fn new() -> Result<Self, String> {
        let mut handle = Handle::null(ffi::regfit_context_free);
        match unsafe { ffi::regfit_context_new(&mut handle.raw) } {
            ffi::OK => Ok(Self(handle)),
            status => Err(unsafe { text(ffi::regfit_status_message(status)) }),
        }
    }

    fn check(&self, status: ffi::Status) -> Result<(), String> {
        match status {
            ffi::OK => Ok(()),
            _ => Err(unsafe { text(ffi::regfit_context_message(self.0.raw)) }),
        }
    }

    pub fn dataset<'a, const P: usize>(
        &mut self,
        x: &'a [[f64; P]],
        y: &'a [f64],
    ) -> Result<Dataset<'a>, String> {
        if x.len() != y.len() {
            return Err("x and y differ in their number of rows".into());
        }
        let (ctx, rows, x, y) = (self.0.raw, x.len(), x.as_ptr().cast(), y.as_ptr());
        let mut data = Handle::null(ffi::regfit_dataset_free);
        self.check(unsafe {
            ffi::regfit_dataset_new(ctx, rows, P, x, P as isize, 1, y, &mut data.raw)
        })?;
        Ok(Dataset(data, PhantomData))
    }

    /// Chooses lambda by K-fold cross-validation, and refits on all rows.
    pub fn fit_cv(
        &mut self,
        method: c_int,
        data: &Dataset,
        folds: usize,
        seed: u64,
    ) -> Result<Model, String> {
        let (ctx, data, no_curve) = (self.0.raw, data.0.raw, ptr::null_mut());
        let mut spec = Handle::null(ffi::regfit_spec_free);
        let mut plan = Handle::null(ffi::regfit_plan_free);
        let mut model = Handle::null(ffi::regfit_model_free);
        self.check(unsafe { ffi::regfit_spec_new(ctx, method, &mut spec.raw) })?;
        self.check(unsafe { ffi::regfit_plan_new_kfold(ctx, folds, seed, &mut plan.raw) })?;
        self.check(unsafe {
            ffi::regfit_fit_cv(ctx, spec.raw, data, plan.raw, &mut model.raw, no_curve)
        })?;
        Ok(Model(model))
    }
}

impl Model {
    pub fn lambda(&self) -> f64 {
        unsafe { ffi::regfit_model_lambda(self.0.raw) }
    }

    pub fn intercept(&self) -> f64 {
        unsafe { ffi::regfit_model_intercept(self.0.raw) }
    }

    /// The slice points into the model, and cannot outlive it.
    pub fn coefficients(&self) -> &[f64] {
        match unsafe { ffi::regfit_model_feature_count(self.0.raw) } {
            0 => &[],
            count => unsafe {
                slice::from_raw_parts(ffi::regfit_model_coefficients(self.0.raw), count)
            },
        }
    }
}
