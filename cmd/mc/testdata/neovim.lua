-- Edits counter.mc as a user would, in Neovim 0.7 or later. lsp_test.go writes the files.

local function await(what, condition)
  if not vim.wait(30000, condition, 10) then
    error("waited in vain for " .. what .. "; the diagnostics are " .. vim.inspect(vim.diagnostic.get()))
  end
end

local function go_to(word)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(word) > 0, "there is no " .. word)
end

-- shown lists the severity of each diagnostic of a buffer, and the text under it.
local function shown(buffer)
  local list = {}
  for _, d in ipairs(vim.diagnostic.get(buffer)) do
    local text = vim.api.nvim_buf_get_text(buffer, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
    table.insert(list, vim.diagnostic.severity[d.severity] .. " " .. text)
  end
  table.sort(list)
  return table.concat(list, ", ")
end

local function edit()
  local counter = vim.api.nvim_get_current_buf()
  local client = vim.lsp.start_client({ name = "mc", cmd = { "mc", "lsp" }, root_dir = vim.fn.getcwd() })
  vim.lsp.buf_attach_client(counter, client)
  await("the error", function() return shown(counter) == "ERROR Mots" end)

  vim.ui.select = function(fixes, _, choose) choose(fixes[1], 1) end
  go_to("Mots")
  vim.lsp.buf.code_action()
  await("the repair", function() return shown(counter) == "" end)

  vim.cmd("write")
  await("the verdicts", function() return shown(counter) == "ERROR low, INFO fits" end)

  go_to("Most")
  vim.lsp.buf.definition()
  await("the definition", function() return vim.fn.expand("%:t") == "lib.mc" end)
  local column = vim.fn.col(".")
  assert(vim.fn.getline("."):sub(column, column + 3) == "Most", "the cursor is in column " .. column)

  vim.api.nvim_set_current_buf(counter)
  go_to("Most")
  vim.lsp.buf.rename("Top")
  await("the rename", function() return vim.fn.search("Top", "n") > 0 end)
  await("the verdicts to go", function() return not shown(counter):find("INFO") end)
  vim.cmd("wall")
end

local ok, failure = pcall(edit)
if not ok then
  io.stderr:write(failure, "\n")
end
vim.cmd(ok and "qall!" or "cquit!")
