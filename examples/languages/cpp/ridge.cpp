// Ridge by cross-validation on Eigen matrices, which are not copied, with unique_ptr handles.
#include <regfit.h>

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <iostream>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>

namespace
{

template <auto Free> struct Deleter {
    template <typename Handle> void operator()(Handle *handle) const
    {
        Free(handle);
    }
};

using Context = std::unique_ptr<regfit_context, Deleter<regfit_context_free>>;
using Dataset = std::unique_ptr<regfit_dataset, Deleter<regfit_dataset_free>>;
using Spec = std::unique_ptr<regfit_spec, Deleter<regfit_spec_free>>;
using Plan = std::unique_ptr<regfit_plan, Deleter<regfit_plan_free>>;
using Model = std::unique_ptr<regfit_model, Deleter<regfit_model_free>>;

void check(const Context &ctx, regfit_status status)
{
    if (status != REGFIT_OK)
        throw std::runtime_error(regfit_context_message(ctx.get()));
}

Context make_context()
{
    regfit_context *ctx = nullptr;
    if (regfit_context_new(&ctx) != REGFIT_OK)
        throw std::bad_alloc();
    return Context(ctx);
}

// Nearly every call that makes a handle takes the context first and writes the handle last.
template <typename Owner, typename Function, typename... Arguments>
Owner make(const Context &ctx, Function function, Arguments... arguments)
{
    typename Owner::pointer handle = nullptr;
    check(ctx, function(ctx.get(), arguments..., &handle));
    return Owner(handle);
}

// Takes a matrix of either order, a block or a Map. An expression with no storage of its own does
// not compile, whereas Eigen::Ref would copy it into a temporary that the dataset outlives.
template <typename Matrix>
Dataset view(const Context &ctx, const Matrix &x, const Eigen::VectorXd &y)
{
    if (x.rows() != y.size())
        throw std::invalid_argument("x and y differ in their number of rows");
    return make<Dataset>(ctx, regfit_dataset_new, x.rows(), x.cols(), x.data(), x.rowStride(),
                         x.colStride(), y.data());
}

Model fit_ridge_cv(const Context &ctx, const Dataset &data)
{
    const auto spec = make<Spec>(ctx, regfit_spec_new, REGFIT_RIDGE);
    const auto plan = make<Plan>(ctx, regfit_plan_new_kfold, /* folds */ 10, /* seed */ 1);
    regfit_model *model = nullptr;
    check(ctx, regfit_fit_cv(ctx.get(), spec.get(), data.get(), plan.get(), &model, nullptr));
    return Model(model);
}

// The coefficients are not copied either, so this lasts as long as the model.
Eigen::Map<const Eigen::VectorXd> coefficients(const Model &model)
{
    return {regfit_model_coefficients(model.get()),
            static_cast<Eigen::Index>(regfit_model_feature_count(model.get()))};
}

Eigen::VectorXd textbook_ridge(const Eigen::MatrixXd &x, const Eigen::VectorXd &y, double lambda)
{
    const Eigen::MatrixXd centred = x.rowwise() - x.colwise().mean();
    Eigen::MatrixXd gram = centred.transpose() * centred;
    gram.diagonal().array() += lambda;
    return gram.llt().solve(centred.transpose() * y);
}

void expect(bool holds, const std::string &claim)
{
    if (!holds)
        throw std::logic_error("expected that " + claim);
}

template <typename Matrix>
void report(const Context &ctx, const char *layout, const Matrix &x, const Eigen::VectorXd &y)
{
    const Model model = fit_ridge_cv(ctx, view(ctx, x, y));
    const double lambda = regfit_model_lambda(model.get());
    std::cout << layout << ": lambda " << lambda << ", coefficients "
              << coefficients(model).transpose() << '\n';
    expect(coefficients(model).isApprox(textbook_ridge(x, y, lambda), 1e-10),
           "the fit equals the textbook formula");
}

// A NaN written after the dataset was made is seen by the fit, so the dataset holds no copy.
void show_that_nothing_is_copied(const Context &ctx, Eigen::MatrixXd x, const Eigen::VectorXd &y)
{
    const Dataset data = view(ctx, x, y);
    x(17, 3) = std::numeric_limits<double>::quiet_NaN();
    std::string message;
    try {
        fit_ridge_cv(ctx, data);
    } catch (const std::runtime_error &error) {
        message = error.what();
    }
    std::cout << "after spoiling the matrix: " << message << '\n';
    expect(message.find("row 17, column 3") != std::string::npos, "the error names the NaN");
}

} // namespace

int main()
try {
    using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const Eigen::MatrixXd x = Eigen::MatrixXd::Random(200, 5);
    const Eigen::VectorXd y = 3 * x.col(0) - 2 * x.col(3) + 2 * Eigen::VectorXd::Random(200);

    const Context ctx = make_context();
    report(ctx, "column-major", x, y);
    report(ctx, "row-major", RowMajor(x), y);
    report(ctx, "a block", x.topLeftCorner(100, 4), y.head(100));
    show_that_nothing_is_copied(ctx, x, y);
    return 0;
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
