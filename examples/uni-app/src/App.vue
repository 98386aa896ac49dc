<script lang="ts">
export default {};
</script>

<style>
@import "./app.css";
</style>
