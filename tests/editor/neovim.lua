-- Types as a translator would, and writes what appears to seen.json.

local function await(look)
  while not look() do
    local waiting = coroutine.running()
    vim.defer_fn(function() assert(coroutine.resume(waiting)) end, 50)
    coroutine.yield()
  end
  return look()
end

local function ghost_on(line)
  local namespace = vim.api.nvim_get_namespaces()["nvim.lsp.inline_completion"]
  local from, to = { line - 1, 0 }, { line - 1, -1 }
  local mark = vim.api.nvim_buf_get_extmarks(0, namespace, from, to, { details = true })[1]
  return mark and mark[4].virt_text[1][1]
end

local function floating_text()
  local window = vim.b.lsp_floating_preview
  return window and table.concat(vim.api.nvim_buf_get_lines(vim.fn.winbufnr(window), 0, -1, true))
end

coroutine.wrap(function()
  local seen = { ghosts = {} }
  seen.diagnostic = await(function() return vim.diagnostic.get(0)[1] end).message
  vim.api.nvim_input("5G$i")
  seen.ghosts[1] = await(function() return ghost_on(5) end)
  vim.api.nvim_input("<Tab>")
  await(function() return vim.fn.getline(5) ~= 'msgstr ""' end)
  vim.api.nvim_input("<M-CR>")
  seen.ghosts[2] = await(function() return ghost_on(8) end)
  seen.confirmed = vim.fn.getline(5)
  vim.api.nvim_input("<Esc>7G$hhK")
  seen.hover = await(floating_text)
  vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
  vim.cmd("quitall!")
end)()
