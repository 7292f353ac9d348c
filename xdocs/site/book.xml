<?xml version="1.0" encoding="UTF-8"?>
<book title="Behind this site">
  <menu-item label="How a page is made" href="index.html"/>
  <menu-item label="Images from text" href="images.html"/>
</book>
