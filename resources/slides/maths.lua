-- Leaves formulas to the MathJax inside the page. Quarto's own would come from the network.

function Math(maths)
  local form = maths.mathtype == "DisplayMath" and "\\[%s\\]" or "\\(%s\\)"
  return pandoc.Span(form:format(maths.text), { class = "maths" })
end
