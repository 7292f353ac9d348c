<?xml version="1.0" encoding="UTF-8"?>
<page>
  <title>Page not found</title>
  <summary>There is nothing at this address. The menu leads to the pages that exist.</summary>
</page>
