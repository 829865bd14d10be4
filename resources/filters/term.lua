-- Makes the term's settings available as {{< meta term >}} and so on. Quarto's own metadata-files
-- rewrites any value that looks like a path.

function Meta(meta)
  local path = quarto.project.directory .. "/resources/term.yml"
  local file = assert(io.open(path))
  -- Without these extensions the values stay plain text.
  local plain = "markdown-smart-raw_html-raw_tex-raw_attribute-citations-tex_math_dollars"
  local settings = pandoc.read("---\n" .. file:read("a") .. "\n---\n", plain).meta
  file:close()
  for key, value in pairs(settings) do
    meta[key] = value
  end
  return meta
end
