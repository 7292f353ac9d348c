<?xml version="1.0" encoding="UTF-8"?>
<!-- One line for each docs/NAME.md, as NAME.html. -->
<book title="Reference">
  <menu-item label="Overview" href="/README.html"/>
  <menu-item label="Commands" href="commands.html"/>
  <menu-item label="Sitemap" href="sitemap.html"/>
  <menu-item label="Components" href="components.html"/>
  <menu-item label="XML" href="xml.html"/>
  <menu-item label="XSLT" href="xslt.html"/>
  <menu-item label="XSLT conformance" href="conformance.html"/>
  <menu-item label="SQL" href="sql.html"/>
  <menu-item label="Serializers" href="serializers.html"/>
  <menu-item label="The cache" href="cache.html"/>
  <menu-item label="Threads and pools" href="threads.html"/>
  <menu-item label="Errors" href="errors.html"/>
  <menu-item label="The bundled site" href="bundled-site.html"/>
  <menu-item label="Architecture" href="architecture.html"/>
</book>
