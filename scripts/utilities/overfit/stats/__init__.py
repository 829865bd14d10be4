"""Arrays in, numbers out. Nothing here imports from the other packages, except to draw.

    sharpe, performance   the Sharpe ratio and its moments; equity, drawdown and turnover
    inference             its standard error, interval and minimum track record
    deflation             PSR, the expected maximum and DSR
    llz                   the later test of López de Prado, Lipton and Zoonekynd
    search                minimum backtest length, break-even trials and average correlation
    multiple_testing      Bonferroni, Sidak, Holm, BH, BY and t hurdles
    haircuts              the simple haircut, and Harvey and Liu's
    alpha                 alpha with Newey-West errors
    cscv, pbo             PBO; `ranking` and the `cscv_` files do the work
    snooping              Reality Check, SPA and Romano-Wolf, on `bootstrap`
    champion              the audit's test, with `exposure`, `serial` and `overlap`

Each starts from a `panel`, with `checks` on its arguments, and gives one of the `results`.
"""
