# gnuplot -c tutorial.gp TABLES IMAGES
# TABLES holds what the examples printed. A "# name" line starts each block of it.
overfitting = ARG1 . "/overfitting.txt"
learning = ARG1 . "/learning_curves.txt"
paths = ARG1 . "/paths.txt"
image(name) = ARG2 . "/tutorial-" . name . ".svg"

set terminal svg size 900,320 font "sans-serif,13" background "white" noenhanced
set datafile columnheaders
set border 3 linecolor "#555555"
set tics nomirror out scale 0.5
set grid linetype 1 linecolor "#ececec"
palette = "#0072b2 #d55e00 #009e73 #cc79a7 #b8860b #3a9ad0 #6a3d9a #8c564b #666666 #000000"
do for [k = 1:10] { set linetype k linecolor rgb word(palette, k) linewidth 2 pointtype 7 }
set linetype cycle 10
set pointsize 0.6
set style line 20 linecolor "#888888" linewidth 1.5 dashtype 2

set output image("fits")
set multiplot layout 1,3
set xlabel "x"; set xrange [-1:1]; set xtics 0.5
set ylabel "y"; set yrange [-2:2]; set ytics 1
set key top left reverse Left samplen 2
set samples 300
array coefficient[32]
array titles = ["OLS, degree %d", "OLS, degree %d, chosen", "Ridge, degree %d"]
do for [k = 1:3] {
    stats [*:*][*:*] overfitting index word("overfit chosen ridge", k) \
        using (coefficient[$1 + 1] = $2, $1) nooutput
    degree = int(STATS_max)
    set title sprintf(titles[k], degree)
    if (k == 2) { set key on } else { set key off }
    plot sin(3 * x) linestyle 20 title "truth", \
        sum [power = 0:degree] coefficient[power + 1] * x**power linetype 1 title "fit", \
        overfitting index "data" using "x":"y" with points linetype 10 notitle
}
unset multiplot
unset title

set output image("degrees")
set key on
set xlabel "degree"; set xrange [*:*]; set xtics 1
set ylabel "mean squared error"; set yrange [*:*]; set logscale y; set ytics 100; unset mytics
plot overfitting index "errors" using "degree":"held-out" with linespoints title "leave-one-out", \
    "" index "errors" using "degree":"training" with linespoints title "training", \
    0.3**2 linestyle 20 title "noise"

set output image("learning")
set multiplot layout 1,3
set xlabel "training rows"; set xrange [18:1800]; set logscale x; set xtics (20, 50, 200, 1600)
unset logscale y; set yrange [0:3]; set ytics 1
set key top right noreverse Right
do for [k = 0:2] {
    set title "Degree " . word("1 2 10", k + 1)
    if (k == 1) { set key on } else { set key off }
    plot learning index k using "rows":"test" with linespoints title "test", \
        "" index k using "rows":"training" with linespoints title "training", \
        1 linestyle 20 title "noise"
}
unset multiplot

set terminal svg size 900,420
set output image("paths")
set multiplot layout 1,2
unset logscale x; set xrange [0:*]; set xtics autofreq
set ylabel "coefficient × SD of its column"; set yrange [-40:40]; set ytics 20
set key on bottom left reverse Left maxrows 5 samplen 2
array axis_labels = ["effective degrees of freedom", "L1 norm, as a fraction of that of OLS"]
do for [k = 1:2] {
    set title word("Ridge LASSO", k)
    set xlabel axis_labels[k]
    plot for [j = 3:12] paths index k - 1 using 2:j with lines title columnheader(j)
}
unset multiplot
