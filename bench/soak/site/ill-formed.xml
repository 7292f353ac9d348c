<page><p>This element is never closed.</page>
